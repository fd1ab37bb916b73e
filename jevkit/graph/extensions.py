"""Members that a type gets from elsewhere: extension methods, blanket traits, `Deref` and spread modules."""

from typing import TYPE_CHECKING

from jevkit.graph.library import outcomes
from jevkit.graph.overloads import parameters_of, takes
from jevkit.graph.project import File, Symbol
from jevkit.graph.rules import table
from jevkit.graph.types import instances
from jevkit.graph.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    Instance,
    Named,
    Outside,
    TypeVariable,
    Values,
    merged,
    substituted,
)
from jevkit.syntax.facts.model import EVERYTHING, Expression, dotted_name, last_name

if TYPE_CHECKING:
    from jevkit.graph.resolver import Resolver

type Kinds = list[Symbol | str]


class Extensions:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.types = resolver.types
        self._rust_methods: dict[str, dict[Symbol | str, list[Symbol]]] = {}

    def members(self, file: File, holder: Instance, name: str, want: str) -> Values:
        family = file.rules.family
        if family not in ("rust", "csharp"):
            return ()
        if family == "rust" and name != "deref" and (inner := self._dereferenced(holder)):
            return self.resolver.once(("deref", holder, name, want), self.resolver.member, file, inner, name, want)
        # The `fmt` of `std::fmt::Debug` is no method, and to ask about every `fn fmt` would lead back here.
        if want in (AS_VALUE, AS_TYPE):
            return ()
        kinds = [each.type for each in self.types.ancestors(holder)]
        if family == "rust":
            by_type = self._rust_methods_by_type(name)
            found = list({method: None for kind in kinds for method in by_type.get(kind, ())})
        else:
            found = [each for each in self._methods(name, family) if self._extends_in_csharp(each, kinds)]
            found = [each for each in found if _is_visible(each, file)] or found
        is_known = isinstance(holder.type, Symbol) and outcomes(file.rules.library, name)
        return tuple(Named(each, holder, holder) for each in found) or ((Outside(name, holder),) if is_known else ())

    def fitting(self, file: File, own: Values, given: tuple[Expression, ...] | None) -> Values:
        """C# turns to extension methods when none of the type's own takes that many arguments."""
        methods = [each for each in own if isinstance(each, Named) and each.symbol.kind == "method"]
        if file.language != "csharp" or given is None or not methods or not (receiver := methods[0].receiver):
            return ()
        if any(takes(parameters_of(each), len(given)) for each in methods):
            return ()
        return tuple(e for e in self.members(file, receiver, methods[0].symbol.name, AS_CALLEE) if isinstance(e, Named))

    def spread(self, holder: Instance, name: str, want: str) -> Values:
        """A member of `{...module}`."""
        if isinstance(literal := holder.type, str) or literal.kind != "object":
            return ()
        sources = merged(self.resolver.value(literal.file, base) for base in literal.definition.bases)
        return self.resolver.member(literal.file, tuple(e for e in sources if isinstance(e, File)), name, want)

    def _dereferenced(self, holder: Instance) -> Values:
        for method in self.types.members(holder, "deref", AS_CALLEE):
            if isinstance(method, Named) and (block := method.symbol.parent):
                aliases = [each for each in block.file.named("Target") if each.parent is block]
                inner = merged(self.resolver.type_of(each.file, each.definition.type) for each in aliases)
                return substituted(inner, self.types.arguments_of(holder))
        return ()

    def _extends_in_csharp(self, method: Symbol, kinds: Kinds) -> bool:
        parameters, conversions = method.definition.parameters, table(method.file.rules.conversions)
        if not parameters or parameters[0].kind != "self":
            return False
        reachable = [
            *kinds,
            "object",
            *(e for kind in kinds if isinstance(kind, str) for e in conversions.get(kind, ())),
        ]
        return any(
            (isinstance(each, TypeVariable) and not each.bounds)
            or any(kind.type in reachable for kind in instances((each,)))
            for each in self.resolver.calls.parameter_type(method, parameters[0])
        )

    def _methods(self, name: str, family: str) -> list[Symbol]:
        return [each for each in self.resolver.project.definitions(name, family) if each.kind == "method"]

    def _rust_methods_by_type(self, name: str) -> dict[Symbol | str, list[Symbol]]:
        """Worked out once, since a name such as `new` has a thousand definitions and many more calls."""
        if name not in self._rust_methods:
            by_type: dict[Symbol | str, list[Symbol]] = {}
            for method in self._methods(name, "rust"):
                for kind in self._extended_in_rust(method):
                    by_type.setdefault(kind, []).append(method)
            self._rust_methods[name] = by_type
        return self._rust_methods[name]

    def _extended_in_rust(self, method: Symbol) -> Kinds:
        """The outside types that a method is written for, or the traits whose every type has it."""
        file, parent = method.file, method.parent
        if parent is None:
            return []
        if parent.kind == "extension":
            extended = self.resolver.type_of(file, parent.definition.owner)
            return [each.type for each in extended if isinstance(each, Instance) and isinstance(each.type, str)]
        blankets = [each for each in file.symbols if each.kind == "extension" and each.definition.generics]
        implementing = [each for each in blankets if parent.name in map(last_name, each.definition.bases)]
        extended = merged(self.resolver.type_of(file, each.definition.owner) for each in implementing)
        return [bound.type for each in extended if isinstance(each, TypeVariable) for bound in instances(each.bounds)]


def _is_visible(method: Symbol, viewer: File) -> bool:
    """Whether the viewer is in the method's namespace, or uses it."""
    namespace = method.file.namespace(method.definition.home)
    used = (dotted_name(each.value) for each in viewer.facts.bindings(EVERYTHING))
    return namespace in used or any(f"{own}.".startswith(namespace + ".") for own in viewer.facts.modules)
