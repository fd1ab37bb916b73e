"""Edges, what overrides what, and the edges out of a definition. referrers.py finds those into one."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from jevkit.graph.project import File, Project, Symbol
from jevkit.graph.resolver import Resolver
from jevkit.graph.targets import Targets
from jevkit.graph.values import Instance, Named
from jevkit.syntax.facts.model import VARIABLE_KINDS, Reference

# How sure an edge is, the surest first.
RESOLVED, VARIABLE, DISPATCH, GUESS = range(4)
CALLS = frozenset(("call",))
DEPENDENCIES = CALLS | {"use", "inherit"}
ALL_ROLES = DEPENDENCIES | {"import"}


class Edge(NamedTuple):
    file: File
    reference: Reference
    # More than one only for a guess.
    targets: tuple[Symbol, ...]
    certainty: int


class Graph:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.resolver = Resolver(project)
        self.types = self.resolver.types
        self.targets = Targets(self.resolver)
        self._overridden: dict[Symbol, list[Symbol]] = {}

    def holder(self, file: File, position: int) -> Symbol | None:
        """The named definition that a position is part of."""
        found = next((each for each in file.around_position(position) if each.name and each.kind != "module"), None)
        if found is None or found.is_class:
            return file.variable_at(position) or found
        return found

    def overridden(self, method: Symbol) -> list[Symbol]:
        if method not in self._overridden:
            declared = self._declarations(method)
            found = [base for each in declared for base in self.targets.overridden(each)]
            self._overridden[method] = [body for base in found for body in self.targets.bodies(base)]
        return self._overridden[method]

    def _declarations(self, method: Symbol) -> list[Symbol]:
        """A C++ method says `virtual` or `override` where it is declared."""
        holder = self.types.holder_of(method) if method.file.rules.family == "c" and method.definition.owner else None
        members = self.types.own_members(holder, method.name) if holder else []
        return [each for each in members if method in self.targets.bodies(each)] or [method]

    def overriders(self, method: Symbol) -> list[Symbol]:
        others = self.project.definitions(method.name, method.file.rules.family)
        found = (each for each in others if any(base.key == method.key for base in self.overridden(each)))
        return distinct(body for each in found for body in self.targets.bodies(each))

    def supertypes(self, symbol: Symbol) -> list[Symbol]:
        return [each.type for each in self.types.ancestors(Instance(symbol))[1:] if isinstance(each.type, Symbol)]

    def outgoing(self, subject: Symbol, roles: Collection[str]) -> list[Edge]:
        """The references in a definition, but not those to its own parts. A guess has every candidate as a target."""
        file, edges = subject.file, []
        spans = [each.definition.span for each in file.named(subject.name) if each.key == subject.key]
        for reference in file.references_within(spans or [subject.definition.span]):
            if reference.role not in roles:
                continue
            resolution = self.targets.of(file, reference)
            reached = [each for each in resolution.sure if each.symbol.kind != "module"]
            if any(each.symbol.kind == "constructor" for each in reached):
                reached = [each for each in reached if not each.symbol.is_class]
            sureness = certainties(reached)
            targets = distinct(each.symbol for each in reached)
            edges += [Edge(file, reference, (each,), sureness[each.key]) for each in targets]
            for each in reached:
                if each.symbol.kind == "method" and reference.role == "call" and _is_virtual_call(each):
                    overriders = [other for other in self.overriders(each.symbol) if self.may_dispatch(each, other)]
                    edges += [Edge(file, reference, (other,), DISPATCH) for other in overriders]
            guesses = [each.symbol for each in resolution.possible]
            if resolution.is_open and not reached and reference.role == "call":
                named = self.project.definitions(reference.name, file.rules.family)
                fitting = (each for each in named if each.kind not in VARIABLE_KINDS and each.kind != "module")
                guesses += [each for each in fitting if self.targets.could_be(file, reference, each)]
            if guesses:
                bodies = distinct(body for each in guesses for body in self.targets.bodies(each))
                edges.append(Edge(file, reference, tuple(bodies), GUESS))
        return edges

    def may_dispatch(self, called: Named, override: Symbol) -> bool:
        """Whether the object of a call can be of the type that has the override."""
        holder, seen = self.types.holder_of(override), called.receiver and called.receiver.type
        if not _is_virtual_call(called) or holder is None:
            return False
        if not isinstance(seen, Symbol) or seen.kind == "trait":
            return True
        return self.types.inherits(holder, seen)


def certainties(reached: Sequence[Named]) -> dict[object, int]:
    """By the key of each definition that a reference is sure to reach."""
    direct: dict[object, int] = {each.symbol.key: RESOLVED for each in reached if not each.is_held}
    return {each.symbol.key: VARIABLE for each in reached if each.is_held} | direct


def _is_virtual_call(called: Named) -> bool:
    is_trait = called.receiver is not None and getattr(called.receiver.type, "kind", "") == "trait"
    return called.through in ("", "class") or is_trait


def distinct(symbols: Iterable[Symbol]) -> list[Symbol]:
    """One symbol for each thing, its implementation if it has stubs too."""
    found: dict[object, Symbol] = {}
    for symbol in symbols:
        if (earlier := found.get(symbol.key)) is None or earlier.has("declaration") or earlier.has("overload"):
            found[symbol.key] = symbol
    return list(found.values())
