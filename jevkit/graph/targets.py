"""What one reference refers to, and how sure that is."""

from typing import NamedTuple

from jevkit.graph.names import nearest
from jevkit.graph.overloads import parameters_of, takes
from jevkit.graph.project import REMOVED, File, Symbol
from jevkit.graph.resolver import Resolver
from jevkit.graph.types import instances
from jevkit.graph.values import AS_ANY, AS_TYPE, AS_VALUE, UNKNOWN, Instance, Named, Outside, Values, merged
from jevkit.syntax.facts.model import Expression, Reference

_WANTS = {"use": (AS_VALUE, AS_TYPE), "import": (AS_ANY,), "inherit": (AS_TYPE, AS_VALUE)}


class Resolution(NamedTuple):
    sure: list[Named]
    # It is one of these: overloads that its arguments do not tell apart, or functions of rival programs.
    possible: list[Named]
    # It may be any definition of its name.
    is_open: bool
    # The types from outside the tree that it is a member of.
    outside: list[str]


class Targets:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.project = resolver.project
        self.types = resolver.types
        self._resolved: dict[tuple[File, int, str], Resolution] = {}
        self._linked: dict[Symbol, list[Symbol]] = {}

    def of(self, file: File, reference: Reference) -> Resolution:
        key = file, reference.position, reference.name
        if (resolution := self._resolved.get(key)) is None:
            resolution = self._resolved[key] = self._resolve(file, reference)
        return resolution

    def _meaning(self, file: File, reference: Reference) -> Values:
        expression = reference.expression
        try:
            if reference.role == "call" and expression:
                return self.resolver.calls.callees(file, *expression)
            found = merged(self.resolver.meaning(file, expression, want) for want in _WANTS[reference.role])
        except RecursionError:
            return UNKNOWN
        return tuple(each for each in found if isinstance(each, Named)) or found

    def _resolve(self, file: File, reference: Reference) -> Resolution:
        found = self._meaning(file, reference)
        named = [each for each in found if isinstance(each, Named)]
        is_ambiguous = _is_ambiguous(file, reference, [each for each in named if _is_function(each.symbol)])
        sure: list[Named] = []
        possible: list[Named] = []
        for each in named:
            bodies = self.bodies(each.symbol, file)
            is_unsure = _is_function(each.symbol) and (is_ambiguous or not self._are_versions(each.symbol, bodies))
            (possible if is_unsure else sure).extend(each._replace(symbol=body) for body in bodies)
        outside = [each.holder for each in found if isinstance(each, Outside)]
        is_open = None in found or not found
        head = referred(reference)
        if head and head[0] == "name":
            is_unbound = file.rules.has_globals and file.rules.family != "c" and bool(outside)
            is_unbound &= not file.facts.bindings(head[1])
            is_unbound |= bool(outside) and reference.role == "call" and self._may_be_hidden(file, reference)
            is_open = (is_open or is_unbound) and not self.resolver.names.is_local(file, head[1], head[2])
        elif not file.rules.is_deep:
            is_open = not named
        kinds = [str(each.type) for each in outside if isinstance(each, Instance)]
        return Resolution(sure, possible, is_open, kinds)

    def _are_versions(self, declared: Symbol, bodies: list[Symbol]) -> bool:
        """Bodies that all include the declaration are its versions for different platforms, as under `#if`."""
        files = {body.file for body in bodies}
        return len(files) < 2 or all(declared.file in self.resolver.modules.included(file) for file in files)

    def _may_be_hidden(self, file: File, reference: Reference) -> bool:
        """A C++ function may be found through its arguments, and a Rust macro anywhere in the crate."""
        return file.rules.family in ("c", "rust")

    def bodies(self, symbol: Symbol, viewer: File | None = None) -> list[Symbol]:
        """Where a function that C or C++ only declares here is defined. Anything else is its own body."""
        if (
            symbol.file.rules.family != "c"
            or symbol.is_class
            or not (symbol.has("declaration") or symbol.has("extern"))
        ):
            return [self.types.whole(symbol)]
        if symbol not in self._linked:
            self._linked[symbol] = self._link(symbol)
        found = self._linked[symbol]
        if viewer and len(found) > 1:
            included = self.resolver.modules.included(viewer)
            found = [each for each in found if each.file in included] or self._rivals(found, symbol, viewer)
        return found or [symbol]

    def _link(self, declared: Symbol) -> list[Symbol]:
        qualified, count = "." + declared.definition.symbol, len(declared.definition.parameters)
        defined = [
            each
            for each in self.project.definitions(declared.name, "c")
            if each.is_callable == declared.is_callable
            and each.kind != "macro"
            and not (each.has("declaration") or (each.has("extern") and not each.is_callable) or each.is_class)
            and (not each.has("static") or declared.file in (each.file, *self._includers(each, declared)))
            and (qualified.endswith("." + each.definition.symbol) or each.label == declared.label)
            and (each.kind != "function" or each.definition.symbol == declared.definition.symbol)
        ]
        exact = [each for each in defined if each.signature == declared.signature]
        siblings = [each for each in declared.file.named(declared.name) if each.label == declared.label]
        taken = {each.signature for each in siblings if each.has("declaration")}
        alike = [each for each in defined if len(each.definition.parameters) == count and each.signature not in taken]
        return exact or alike or [each for each in defined if each.file.language == "c"]

    def _includers(self, body: Symbol, declared: Symbol) -> list[File]:
        is_shared = declared.has("static") and declared.file in self.resolver.modules.included(body.file)
        return [declared.file] if is_shared else []

    def _rivals(self, bodies: list[Symbol], declared: Symbol, viewer: File) -> list[Symbol]:
        """Of several programs' functions of one name, those that belong with the declaration, or are nearest."""
        stem = declared.file.path.rpartition(".")[0]
        bodies = [each for each in bodies if declared.file in self.resolver.modules.included(each.file)] or bodies
        return [each for each in bodies if each.file.path.rpartition(".")[0] == stem] or nearest(bodies, viewer)

    def could_be(self, file: File, reference: Reference, target: Symbol) -> bool:
        """Whether a reference that is open might refer to a definition of its name."""
        head, rules = referred(reference), file.rules
        is_member = target.kind in ("method", "field", "constructor")
        if rules.family != target.file.rules.family or (target.parent and target.parent.is_callable and not is_member):
            return False
        if not rules.is_deep or target.has(REMOVED):
            return True
        if head and head[0] == "name":
            if is_member:
                # A macro may have hidden where a C++ class ends.
                return file.language == "cpp" and target.file is file
            return not (target.has("static") and target.file.language == "c")
        if head and head[0] == "member" and not is_member and not rules.is_dynamic:
            return False
        given = reference.expression[2] if reference.role == "call" and reference.expression else None
        if given is None or not target.is_callable or rules.family == "javascript" or target.has("property"):
            return True
        parameters = target.definition.parameters
        without_self = parameters[1:] if parameters and parameters[0].kind == "self" else parameters
        return (
            takes(without_self, len(given)) or takes(parameters, len(given)) or (rules.family, len(given)) == ("go", 1)
        )

    def overridden(self, method: Symbol) -> list[Symbol]:
        """The methods of base types and interfaces that a method stands in for."""
        holder = self.types.holder_of(method) if method.kind == "method" and not method.has("static") else None
        if holder is None:
            return []
        bases = [each.type for each in self.ancestry(method, holder) if isinstance(each.type, Symbol)]
        found = [each for base in bases for each in self.types.own_members(base, method.name)]
        if method.file.rules.structural or method.file.rules.family == "python":
            found += [
                each
                for each in self._interface_members(method)
                if each.parent is not holder and each.parent and self.types.inherits(holder, each.parent)
            ]
        return [each for each in dict.fromkeys(found) if _is_overridden_by(each, method)]

    def ancestry(self, method: Symbol, holder: Symbol) -> list[Instance]:
        if method.file.rules.family == "rust" and (block := method.parent) and block.kind == "extension":
            return instances(merged(self.resolver.type_of(block.file, base) for base in block.definition.bases))
        return self.types.ancestors(Instance(holder))[1:]

    def _interface_members(self, method: Symbol) -> list[Symbol]:
        everything = self.project.definitions(method.name, method.file.rules.family)
        return [each for each in everything if each.parent and self.types.is_structural(each.parent)]


def referred(reference: Reference) -> Expression:
    """The name or member in a reference, without its arguments."""
    head = reference.expression
    while head and head[0] in ("call", "new", "indirect", "apply"):
        head = head[1]
    return head


def is_bare(reference: Reference) -> bool:
    """Whether it is a name alone, and no member."""
    return (head := referred(reference)) is not None and head[0] == "name"


def _is_ambiguous(file: File, reference: Reference, functions: list[Named]) -> bool:
    form, _, given = reference.expression if reference.role == "call" and reference.expression else ("", None, None)
    if not file.rules.overloads or file.language == "c":
        return bool(form == "indirect")
    # With the wrong number of arguments it is an overload that we cannot see, as in a base from outside.
    fits = given is None or any(takes(parameters_of(each), len(given)) for each in functions)
    return not fits or len({each.symbol.signature for each in functions}) > 1


def _is_function(symbol: Symbol) -> bool:
    return symbol.is_callable and symbol.kind != "macro"


def _is_overridden_by(base: Symbol, method: Symbol) -> bool:
    rules = method.file.rules
    if not rules.overloads:
        is_promised = base.parent is not None and base.parent.kind == "interface"
        ours, theirs = method.definition.parameters, base.definition.parameters
        if rules.family == "go":
            # A method of an embedded struct is only hidden.
            return is_promised and len(ours) == len(theirs)
        needs_more = sum(each.kind == "plain" for each in ours) > len(theirs)
        return not (is_promised and base.is_callable and needs_more) or any(each.kind == "rest" for each in theirs)
    if not base.is_callable or base.has("static") or (base.has("private") and rules.family != "c"):
        return False
    is_virtual = any(map(base.has, ("virtual", "abstract", "override"))) or method.has("override")
    if rules.family != "java" and not is_virtual and not (base.parent and base.parent.kind == "interface"):
        return False
    generics = base.parent.definition.generics if base.parent else ()
    return len(base.signature) == len(method.signature) and all(
        theirs.partition("<")[0] in (ours.partition("<")[0], *generics)
        and (ours == theirs or "[]" not in ours or generics)
        for ours, theirs in zip(method.signature, base.signature, strict=True)
    )
