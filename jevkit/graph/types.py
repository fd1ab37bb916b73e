"""A type's ancestors and members, wherever they are written."""

from typing import TYPE_CHECKING

from jevkit.graph.names import suitable
from jevkit.graph.project import File, Symbol
from jevkit.graph.values import (
    AS_CALLEE,
    AS_VALUE,
    CLASS,
    UNKNOWN,
    Instance,
    Named,
    Outside,
    TypeVariable,
    Value,
    Values,
    merged,
    substituted,
)
from jevkit.syntax.facts.model import ATTACHED, NOWHERE, last_name

if TYPE_CHECKING:
    from jevkit.graph.resolver import Resolver

_MOST_ANCESTORS = 60
_MARKER_BASES = ("Generic", "Protocol", "ABC", "object")


class Types:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.project = resolver.project
        self._parts: dict[Symbol, list[Symbol]] = {}
        self._ancestors: dict[Symbol, list[Instance]] = {}
        self._climbing: set[Symbol] = set()

    def instances_of(self, symbol: Symbol) -> list[Instance]:
        """The object inside a type, or inside a definition that is attached to one."""
        if symbol.is_class:
            return [Instance(self.whole(symbol))]
        return self.owners(symbol)

    def owners(self, symbol: Symbol) -> list[Instance]:
        return instances(self.resolver.once(("owner", symbol), self._owners, symbol)) if symbol.definition.owner else []

    def _owners(self, symbol: Symbol) -> Values:
        owner = symbol.definition.owner
        if not symbol.file.rules.is_dynamic:
            return self.resolver.type_of(symbol.file, owner)
        found = self.resolver.value(symbol.file, owner)
        return tuple(Instance(each.symbol) if isinstance(each, Named) else each for each in found)

    def holder_of(self, member: Symbol) -> Symbol | None:
        """The type that a method or field belongs to. For a type from outside the tree, it is the extension."""
        outer = member if member.definition.owner else member.parent
        if (
            outer is None
            or not (outer.is_class or outer.definition.owner)
            or (outer is not member and outer.is_callable)
        ):
            return None
        if outer is member or not outer.is_class:
            ours = (each.type for each in self.owners(outer) if isinstance(each.type, Symbol))
            return next(ours, None if outer is member else outer)
        return self.whole(outer)

    def whole(self, part: Symbol) -> Symbol:
        """The part that stands for a partial class, or the definition of a nested class that is only declared."""
        if part.is_class and part.has("declaration"):
            named = self.project.definitions(part.name, part.file.rules.family)
            return next((each for each in named if each.definition.owner and each.label.endswith(part.label)), part)
        return min(self.parts(part), key=lambda each: each.file.path) if part.has("partial") else part

    def parts(self, symbol: Symbol) -> list[Symbol]:
        """The type, and what adds members to it: other declarations of it, `impl` blocks, and methods outside it."""
        if symbol not in self._parts:
            file, name = symbol.file, symbol.name
            # A part's own name is looked up through the parts that are known so far.
            parts = self._parts[symbol] = [symbol]
            if name and file.rules.family == "javascript":
                home = symbol.definition.home
                merging = (each for each in file.named(name) if each.is_class or each.kind == "module")
                parts += [each for each in merging if each is not symbol and each.definition.home == home]
            family, files = file.rules.family, [file]
            if name and (family in ("go", "rust") or symbol.has("partial")):
                folder = file.path.rpartition("/")[0]
                paths = self.project.paths_mentioning(name, family)
                paths = [path for path in paths if family != "go" or path.rpartition("/")[0] == folder]
                files = self.project.files(paths, name)
            for other in files if name and family != "c" else ():
                attached = (each for alias in _spellings(other, name) for each in other.named(ATTACHED + alias))
                parts += [each for each in attached if self._extends(each, symbol)]
        return self._parts[symbol]

    def _extends(self, part: Symbol, symbol: Symbol) -> bool:
        if part is symbol or part.has("partial"):
            return part is not symbol and part.definition.symbol == symbol.definition.symbol
        return not part.file.rules.is_deep or any(each.type is symbol for each in self.instances_of(part))

    def generics(self, symbol: Symbol) -> tuple[str, ...]:
        if symbol.definition.generics or symbol.file.language != "python":
            return symbol.definition.generics
        given = [each for base in self.bases(symbol) for group in base.arguments for each in group]
        return tuple({each.name: None for each in given if isinstance(each, TypeVariable)})

    def arguments_of(self, instance: Instance) -> dict[str, Values]:
        if not instance.arguments or isinstance(instance.type, str):
            return {}
        return dict(zip(self.generics(instance.type), instance.arguments, strict=False))

    def bases(self, symbol: Symbol) -> list[Instance]:
        """An empty name stands for a base that could not be followed."""
        found = self.resolver.once(("bases", symbol), self._bases, symbol)
        return [each for each in found if isinstance(each, Instance)]

    def _bases(self, symbol: Symbol) -> Values:
        bases: list[Instance] = []
        for part in self.parts(symbol):
            # An anonymous class has the type that it extends.
            for base in part.definition.bases or ((part.definition.type,) if part.kind == "object" else ()):
                if base is None:
                    continue
                found = self.resolver.type_of(part.file, base)
                if part.file.rules.family == "javascript" and part.kind in ("class", "object"):
                    values = self.resolver.value(part.file, base)
                    found = found if any(isinstance(each.type, Symbol) for each in instances(found)) else values
                    found = tuple(Instance(each.symbol) if isinstance(each, Named) else each for each in found)
                    found = tuple(Instance(each.name) if isinstance(each, Outside) else each for each in found)
                # A base may be a variable that holds a class.
                found = merged(map(_described, found))
                bases += instances(found) or [Instance("")]
        return tuple(bases)

    def ancestors(self, instance: Instance) -> list[Instance]:
        """The instance and its bases, in the order in which members are looked for."""
        symbol = instance.type
        if isinstance(symbol, str) or symbol in self._climbing:
            return [instance]
        if (above := self._ancestors.get(symbol)) is None:
            self._climbing.add(symbol)
            try:
                everything = [each for base in self.bases(symbol) for each in self.ancestors(base)]
            finally:
                self._climbing.remove(symbol)
            # A base that is shared comes after all that derive from it.
            above = list({each.type: each for each in reversed(everything)}.values())[::-1][:_MOST_ANCESTORS]
            if not self.resolver.is_pending(("bases", symbol)):
                self._ancestors[symbol] = above
        if given := self.arguments_of(instance):
            above = instances(substituted(tuple(above), given))
        return [instance, *above]

    def own_members(self, symbol: Symbol, name: str) -> list[Symbol]:
        found = []
        for part in self.parts(symbol):
            if part is not symbol and part.definition.owner and part.kind != "extension":
                found += [part] if part.name == name else []
            elif part.definition.scope != NOWHERE and not part.is_callable:
                found += [each for each in part.file.named(name) if each.definition.home == part.definition.scope]
        return found

    def members(self, instance: Instance, name: str, want: str, through: str = "") -> Values:
        """Nothing, when the type is known not to have the member."""
        found: list[Named] = []
        beyond: Values = ()
        for holder in self.ancestors(instance)[through == "super" :]:
            if isinstance(holder.type, str):
                # That a Rust type has a trait from outside does not say that a method which we miss comes from there.
                is_rust = isinstance(instance.type, Symbol) and instance.type.file.language == "rust"
                if holder is instance or not (holder.type in _MARKER_BASES or is_rust):
                    beyond = beyond or ((Outside(name, holder),) if holder.type else UNKNOWN)
                continue
            own = self._preferred(holder.type, self.own_members(holder.type, name), want, through)
            hidden = {each.symbol.signature for each in found}
            found += [Named(each, instance, holder, through) for each in own if each.signature not in hidden]
            # In Java and C#, inherited overloads compete with a type's own.
            if found and not (want == AS_CALLEE and holder.type.file.rules.family in ("java", "csharp")):
                break
            if holder.type.file.rules.family == "go" and (embedded := self._embedded(holder.type, name)):
                return embedded
        return tuple(found) or beyond

    def _preferred(self, holder: Symbol, own: list[Symbol], want: str, through: str) -> list[Symbol]:
        rules = holder.file.rules
        if rules.overloads:
            # A C# method that names its interface can be called only through that.
            own = [each for each in own if each.kind != "constructor" and not each.has("explicit")]
        if rules.family == "rust" and want in (AS_CALLEE, AS_VALUE) and not through:
            own = [each for each in own if each.is_callable == (want == AS_CALLEE)]
        if len(own) < 2 and rules.family != "java":
            return own
        own = suitable(holder.file, ((each.kind, each) for each in own), want)
        if rules.family == "javascript":
            own = [each for each in own if each.has("static") == (through == "type")] or own
        if rules.family == "rust":
            own = [each for each in own if each.parent and not each.parent.definition.bases] or own
        # What is declared says more than what is assigned.
        return [each for each in own if each.is_callable or each.definition.type] or own

    def _embedded(self, symbol: Symbol, name: str) -> Values:
        """A Go struct has a field for each type that it embeds."""
        named = (base for base in symbol.definition.bases if last_name(base) == name)
        return merged(self.resolver.type_of(symbol.file, base) for base in named)

    def constructors(self, symbol: Symbol) -> list[Named]:
        instance, family = Instance(symbol), symbol.file.rules.family
        if symbol.file.rules.overloads:
            own = self.own_members(symbol, symbol.name)
            return [Named(each, instance, instance, "type") for each in own if each.kind == "constructor"]
        name = {"python": "__init__", "php": "__construct", "ruby": "initialize", "swift": "init"}.get(family)
        found = self.members(instance, name or "constructor", AS_CALLEE)
        return [each._replace(through="super") for each in found if isinstance(each, Named)]

    def inherits(self, symbol: Symbol, base: Symbol | str) -> bool:
        """Whether it is that type, derives from it, or implements it by having all its members."""
        ancestors = [each.type for each in self.ancestors(Instance(symbol))]
        if base in ancestors or isinstance(base, str):
            return base in ancestors
        if base.has("partial") and any(part in ancestors for part in self.parts(base)):
            return True
        if not self.is_structural(base) or (symbol.kind == "interface" and symbol.file.language != "go"):
            return False
        holders = [each.type for each in self.ancestors(Instance(base)) if isinstance(each.type, Symbol)]
        needed = {each.name for holder in holders for each in children(holder) if each.is_callable}
        return bool(needed) and all(
            any(isinstance(each, Named) for each in self.members(Instance(symbol), name, AS_CALLEE)) for name in needed
        )

    def is_structural(self, symbol: Symbol) -> bool:
        if symbol.file.rules.structural:
            return symbol.kind == "interface"
        return any(last_name(base) == "Protocol" for base in symbol.definition.bases)


def _spellings(file: File, name: str) -> list[str]:
    """A type's name, and the aliases under which a Rust file adds members to it."""
    aliases = file.extended_aliases if file.language == "rust" else ()
    return [name, *(each.name for each in aliases if last_name(each.definition.type) == name != each.name)]


def _described(value: Value) -> Values:
    return value.arguments[0] if isinstance(value, Instance) and value.type == CLASS and value.arguments else (value,)


def instances(values: Values) -> list[Instance]:
    """The types among some values; a type variable counts as its bounds."""
    found: list[Instance] = []
    for value in values:
        if isinstance(value, Instance):
            found.append(value)
        elif isinstance(value, TypeVariable):
            found += instances(value.bounds)
    return found


def children(symbol: Symbol) -> list[Symbol]:
    scope = symbol.definition.scope
    return [each for each in symbol.file.symbols if each.definition.home == scope and each.name]
