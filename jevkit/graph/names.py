"""What a name means: through scopes, imports, modules and namespaces."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from jevkit.graph.project import File, Symbol, shared_folders
from jevkit.graph.values import (
    AS_ANY,
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    UNKNOWN,
    Named,
    Namespace,
    Outside,
    TypeVariable,
    Values,
    merged,
)
from jevkit.syntax.facts.model import (
    CALLABLE_KINDS,
    CLASS_KINDS,
    EVERYTHING,
    EXPORTED,
    FILE_SCOPE,
    NOWHERE,
    VARIABLE_KINDS,
    Binding,
)

if TYPE_CHECKING:
    from jevkit.graph.resolver import Resolver

_LATER = 2**31 - 2
_TYPES = CLASS_KINDS | {"type", "module", "generic"}
_SUITS = {
    AS_TYPE: _TYPES,
    AS_VALUE: VARIABLE_KINDS,
    AS_CALLEE: CALLABLE_KINDS,
}


def suitable[T](file: File, found: Iterable[tuple[str, T]], want: str) -> list[T]:
    """Of things with one name, given with their kinds, those that the language would take here."""
    found, rules = list(found), file.rules
    if want == AS_ANY or rules.family == "python" or not rules.is_deep:
        return [each for _, each in found]
    if rules.is_dynamic and want != AS_TYPE:
        return [each for kind, each in found if kind not in ("interface", "type")]
    best = [each for kind, each in found if kind in _SUITS[want] or kind == "import"]
    if best or want == AS_TYPE or (want == AS_CALLEE and rules.family == "java"):
        return best
    return [each for kind, each in found if kind != "module" or want == AS_VALUE]


class Names:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.project = resolver.project
        self.modules = resolver.modules
        self._declared: dict[tuple[str, str, str], list[Symbol]] = {}
        self._namespaces: dict[File | tuple[str, str], set[str]] = {}
        self._binders: dict[tuple[File, str], list[File]] = {}

    def lookup(self, file: File, name: str, position: int, want: str) -> Values:
        facts, rules = file.facts, file.rules
        bindings = facts.bindings(name)
        for each in reversed(bindings):
            if each.kind == "narrowed" and each.position <= position < each.until:
                rebound = (other for other in bindings if other.kind != "narrowed")
                if not any(each.position < other.position <= position for other in rebound):
                    return self.resolver.type_of(file, each.type)
        scope = facts.scope_at(position)
        if (
            rules.is_dynamic
            and rules.is_deep
            and self._is_global(file, scope, (*bindings, *facts.bindings(EVERYTHING)))
        ):
            # Every function of the file sees the same thing.
            return self.resolver.once((file, name, want), self._from_scope, file, name, FILE_SCOPE, _LATER, want)
        return self._from_scope(file, name, scope, position, want)

    def _is_global(self, file: File, scope: int, bindings: Iterable[Binding]) -> bool:
        is_top_level = all(each.home == FILE_SCOPE for each in bindings)
        return is_top_level and any(each.is_callable for each in file.around(scope))

    def _from_scope(self, file: File, name: str, innermost: int, position: int, want: str) -> Values:
        facts, rules, types = file.facts, file.rules, self.resolver.types
        bindings, is_deferred, doubt = facts.bindings(name), False, False
        for scope, index in facts.scopes_around(innermost):
            owner = file.symbol(index) if index != NOWHERE else None
            here = [each for each in bindings if each.home == scope and each.kind not in ("narrowed", "assigned")]
            is_type = owner is not None and (owner.is_class or owner.kind == "extension")
            is_namespace = rules.namespaces and (scope == FILE_SCOPE or (owner is not None and owner.kind == "module"))
            if (is_type and (is_deferred or rules.family != "python")) or is_namespace:
                here = [each for each in here if each.kind != "definition"]
            if here and (found := self._bound(file, name, here, _LATER if is_deferred else position, want)):
                return found
            if owner and rules.implicit_self and (is_type or owner.definition.owner):
                owners = types.instances_of(owner) + types.owners(owner) * is_type
                found = next(filter(None, (types.members(own, name, want) for own in owners)), ())
                # A variable or a type is not hidden by a method of its name.
                hides = want == AS_CALLEE or rules.family not in ("java", "csharp")
                members = [e for e in found if isinstance(e, Named) and (hides or not e.symbol.is_callable)]
                if found := tuple(e for e in members if want != AS_TYPE or e.symbol.kind not in VARIABLE_KINDS):
                    return found
            if is_namespace and (found := self._in_enclosing_namespace(file, scope, name, want)):
                return found
            if found := self._from_wildcards(file, scope, name, want):
                if found != UNKNOWN:
                    return found
                doubt = True
            is_deferred |= rules.is_dynamic and owner is not None and owner.is_callable
        return self._unbound(file, name, position, want) or (UNKNOWN if doubt else (Outside(name),))

    def is_local(self, file: File, name: str, position: int) -> bool:
        """Whether the name is a parameter or a local variable, but not one that is named after a member."""
        scopes = {scope for scope, _ in file.facts.scopes_around(file.facts.scope_at(position))}
        return any(
            each.kind == "variable" and each.home in scopes and (each.value or ())[::2] != ("member", name)
            for each in file.facts.bindings(name)
        )

    def _bound(self, file: File, name: str, here: list[Binding], position: int, want: str) -> Values:
        """The meaning of the bindings of one scope, at a position."""
        if file.rules.family != "python":
            kinds = (file.symbol(each.definition).kind if each.kind == "definition" else each.kind for each in here)
            here = suitable(file, zip(kinds, here, strict=True), want)
        earlier = [each for each in here if each.position <= position]
        if file.rules.family == "python" and not earlier:
            # A comprehension's variable is bound after its use.
            # An annotation may name a class before it is defined.
            earlier = [
                each for each in here if each.kind == "variable" or (want == AS_TYPE and each.home == FILE_SCOPE)
            ]
        if not earlier:
            return ()
        if earlier[0].kind == "generic":
            return (TypeVariable(name, self.resolver.bounds(file, earlier)),)
        if file.rules.family == "python" and (typed := [each for each in earlier if each.type]):
            earlier = [each for each in earlier if each is typed[-1] or self._is_function(file, each)]
        elif file.rules.is_dynamic and earlier[-1].kind == "variable" and not earlier[-1].type:
            since = earlier[-1].position
            assigned = [each for each in file.facts.bindings(name) if each.kind == "assigned"]
            earlier += [each for each in assigned if since < each.position <= position]
        live = []
        for each in reversed(earlier):
            live.append(each)
            # Definitions and imports have no order: they are overloads, or versions of each other.
            if each.position and position < each.until and not self._is_function(file, each):
                break
        return merged(self.resolver.binding(file, each, want) for each in reversed(live))

    def _is_function(self, file: File, binding: Binding) -> bool:
        return binding.kind == "definition" and file.symbol(binding.definition).is_callable

    def _from_wildcards(self, file: File, scope: int, name: str, want: str) -> Values:
        groups = []
        for wildcard in file.facts.bindings(EVERYTHING):
            if wildcard.home == scope:
                source = self.resolver.binding(file, wildcard, AS_TYPE)
                found = self.resolver.member(file, source, name, want, "path")
                groups.append(UNKNOWN if None in source else tuple(each for each in found if _is_ours(each)))
        found = merged(groups)
        if file.rules.family in ("java", "csharp"):
            # Importing a package does not bring in the packages below it.
            found = tuple(each for each in found if not isinstance(each, Namespace))
        return tuple(filter(None, found)) or found

    def _unbound(self, file: File, name: str, position: int, want: str) -> Values:
        rules = file.rules
        if rules.family == "rust":
            return self._rust_root(file, name, position, want)
        if rules.family == "java" and want != AS_CALLEE and name.islower():
            return (Namespace("java", name),)
        if rules.family == "c":
            # A header that counts on its includer, or a file that another one includes.
            everywhere = self._declarations(Namespace("c", ""), name)
            near = [each for each in everywhere if file in self.modules.included(each.file)]
            shared = [each for each in everywhere if not each.has("static") and each.kind == "function"]
            chosen = near or (shared if file.language == "c" else [])
            return tuple(map(Named, suitable(file, ((each.kind, each) for each in chosen), want)))
        return ()

    def _rust_root(self, file: File, name: str, position: int, want: str) -> Values:
        modules = [each for each in file.around_position(position) if each.kind == "module"]
        match name:
            case "Self":
                return (TypeVariable(name, self.resolver.own_object(file, position)),)
            case "self":
                return (Named(modules[0]) if modules else file,)
            case "super":
                return self.in_module(file, modules[0].definition.scope if modules else FILE_SCOPE, name, want)
        return self.modules.rust_crate(file, name) if want != AS_CALLEE else ()

    def in_module(self, file: File, scope: int, name: str, want: str) -> Values:
        """A member of a file, or of a module inside one."""
        return self.resolver.once(("member", file, scope, name, want), self._in_module, file, scope, name, want)

    def _in_module(self, file: File, scope: int, name: str, want: str) -> Values:
        if name == "super" and file.rules.family == "rust":
            outer = [each for each in file.around(scope) if each.kind == "module"]
            return (Named(outer[1]),) if outer[1:] else (file,) if outer else self.modules.rust_parent(file)
        for key in (EXPORTED + name, name):
            here = [each for each in file.facts.bindings(key) if each.home == scope and each.kind != "narrowed"]
            if here and (found := self._bound(file, name, here, _LATER, want)):
                return found
        if found := self.modules.submodule(file, name) or self._from_wildcards(file, scope, name, want):
            return found
        if name != "default" and file.facts.bindings(EXPORTED + "default"):
            # What a CommonJS module exports is the module.
            whole = self.resolver.settled(self.in_module(file, scope, "default", AS_VALUE))
            return tuple(filter(_is_ours, self.resolver.member(file, whole, name, want)))
        return (file,) if name == "default" else ()

    def _in_enclosing_namespace(self, file: File, scope: int, name: str, want: str) -> Values:
        family = file.rules.family
        if family == "go":
            return self.in_namespace(file, Namespace(family, file.path.rpartition("/")[0]), name, want)
        inner = file.namespace(scope)
        outer = file.namespace(next(file.around(scope)).definition.home) if inner else None
        for namespace in _enclosing(inner, outer) if family != "java" else [inner]:
            found = self.in_namespace(file, Namespace(family, namespace), name, want)
            if found and not (family == "java" and isinstance(found[0], Namespace)):
                return found
        return ()

    def in_namespace(self, viewer: File, namespace: Namespace, name: str, want: str) -> Values:
        family = namespace.family
        if family == "python":
            return self.modules.python_module(f"{namespace.name}/{name}")
        symbols = self._declarations(namespace, name, viewer if family == "c" else None)
        if family == "go":
            # A folder may also hold the tests of its package, and programs, as packages of their own.
            is_own = viewer.path.rpartition("/")[0] == namespace.name
            same = [each for each in symbols if is_own and each.file.facts.modules == viewer.facts.modules]
            symbols = same or [each for each in symbols if not each.file.path.endswith("_test.go")]
        if family in ("go", "java") and symbols:
            symbols = nearest(symbols, viewer)
        if found := tuple(map(Named, suitable(viewer, ((each.kind, each) for each in symbols), want))):
            return found
        if family == "c" and (used := self._used_in(viewer, namespace, name, want)):
            return used
        inner = Namespace(family, f"{namespace.name}.{name}".lstrip("."))
        return (inner,) if want != AS_CALLEE and self._is_namespace(viewer, inner, name) else ()

    def _used_in(self, viewer: File, namespace: Namespace, name: str, want: str) -> Values:
        """What a `using` declaration in an included file brought into a namespace."""
        return merged(
            self.resolver.binding(file, each, want)
            for file in self._files_with(namespace, name, viewer)
            for each in file.facts.bindings(name)
            if each.kind == "import" and _is_top_level(file, each.home) and file.namespace(each.home) == namespace.name
        )

    def _is_namespace(self, viewer: File, namespace: Namespace, name: str) -> bool:
        if namespace.family in ("java", "go"):
            return namespace.family == "java" and name.islower()
        if (key := viewer if namespace.family == "c" else (namespace.family, name)) not in self._namespaces:
            files = self.modules.included(viewer) if key is viewer else self._files_with(namespace, name, None)
            declared = {module for file in files for module in file.facts.modules}
            self._namespaces[key] = {opened for module in declared for opened in _enclosing(module, "")}
        return namespace.name in self._namespaces[key]

    def _declarations(self, namespace: Namespace, name: str, viewer: File | None = None) -> list[Symbol]:
        key = (*namespace, name) if viewer is None else (viewer.path, namespace.name, name)
        if key not in self._declared:
            self._declared[key] = [
                symbol
                for file in self._files_with(namespace, name, viewer)
                for symbol in file.named(name)
                if symbol.kind != "module"
                and _is_top_level(file, symbol.definition.home)
                and not symbol.definition.owner
                and (
                    namespace.family == "go"
                    or ("" if symbol.kind == "macro" else file.namespace(symbol.definition.home)) == namespace.name
                )
            ]
        return self._declared[key]

    def _files_with(self, namespace: Namespace, name: str, viewer: File | None) -> list[File]:
        project, family = self.project, namespace.family
        if viewer is not None:
            if (viewer, name) not in self._binders:
                self._binders[viewer, name] = [e for e in self.modules.included(viewer) if name in e.facts.bound_names]
            return self._binders[viewer, name]
        paths = project.paths_mentioning(name, family)
        if family == "go":
            paths = [path for path in paths if path.rpartition("/")[0] == namespace.name]
        elif family == "java":
            # Only a class that is not public can be in a file of another name.
            paths = project.by_file_name.get(name + ".java") or (paths if name[0].isupper() and len(paths) < 12 else [])
        return project.files(paths, name)


def nearest(symbols: list[Symbol], viewer: File) -> list[Symbol]:
    """Of definitions that rival programs or platforms give one name, those whose path is most like the viewer's."""

    def closeness(symbol: Symbol) -> tuple[bool, int]:
        return symbol.file is viewer, shared_folders(symbol.file.path, viewer.path)

    best = max(map(closeness, symbols))
    return [symbol for symbol in symbols if closeness(symbol) == best]


def _is_ours(value: object) -> bool:
    return value is not None and not isinstance(value, Outside)


def _is_top_level(file: File, scope: int) -> bool:
    _, index = next(file.facts.scopes_around(scope))
    return scope == FILE_SCOPE or (index != NOWHERE and file.symbol(index).kind == "module")


def _enclosing(inner: str, outer: str | None) -> Iterator[str]:
    """`namespace a.b.c` opens `a.b` and `a` too."""
    yield inner
    while outer is not None and (inner := inner.rpartition(".")[0]) != outer and inner:
        yield inner
