"""The edges into and out of definitions."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from jevkit.graph.project import File, Project, Symbol
from jevkit.graph.resolver import Resolver
from jevkit.graph.targets import Resolution, Targets, referred
from jevkit.graph.types import children
from jevkit.graph.values import AS_ANY, Instance, Named
from jevkit.syntax.facts.model import CONSTRUCTOR, EXPORTED, FILE_SCOPE, VARIABLE_KINDS, Reference

# How sure an edge is, the surest first.
RESOLVED, VARIABLE, DISPATCH, GUESS = range(4)
CALLS = frozenset(("call",))
DEPENDENCIES = CALLS | {"use", "inherit"}
ALL_ROLES = DEPENDENCIES | {"import"}

# Names by which code constructs its own class.
_OWN_CLASS = (CONSTRUCTOR, "cls", "Self", "__class__")
# Go cannot tell us whether a type from outside is an interface, but its conventions mostly do.
_GO_INTERFACE = re.compile(r"error|Interface|Value|Conn|Context|Hash|\w*(?<!Buff)(?<!Build)(?<!Head)[eo]r")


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

    def subtypes(self, symbol: Symbol) -> list[Symbol]:
        """The types that derive from a type or implement it, directly or not."""
        found = [symbol]
        if self.types.is_structural(symbol) and (methods := [each for each in children(symbol) if each.is_callable]):
            found += filter(None, map(self.types.holder_of, self.overriders(methods[0])))
        for base in found:
            for edge in self.incoming([base], ("inherit",)):
                derived = next(edge.file.around_position(edge.reference.position))
                owners = [each.type for each in self.types.instances_of(derived)]
                found += [each for each in owners if isinstance(each, Symbol) and each.name and each not in found]
        return distinct(found[1:])

    def incoming(self, subjects: Sequence[Symbol], roles: Collection[str]) -> list[Edge]:
        """The references to some definitions. Those of one name share the work."""
        groups: dict[tuple[str, str, str], list[Symbol]] = {}
        for subject in subjects:
            made = self.types.holder_of(subject) if subject.kind == "constructor" else None
            groups.setdefault((subject.name, subject.file.rules.family, made.name if made else ""), []).append(subject)
        return [edge for group in groups.values() for edge in _Search(self, group, roles).edges()]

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
            certainties = _certainties(reached)
            targets = distinct(each.symbol for each in reached)
            edges += [Edge(file, reference, (each,), certainties[each.key]) for each in targets]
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


def _certainties(reached: Sequence[Named]) -> dict[object, int]:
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


class _Search:
    """Finds the references to definitions that share a name, under that name and under their aliases."""

    def __init__(self, graph: Graph, subjects: list[Symbol], roles: Collection[str]) -> None:
        self.graph = graph
        self.subjects = subjects
        self.roles = roles
        self.name, self.family = subjects[0].name, subjects[0].file.rules.family
        self.by_key = {subject.key: subject for subject in subjects}
        self.by_base: dict[object, list[Symbol]] = {}
        self.by_outside_base: dict[str, list[Symbol]] = {}
        for subject in subjects:
            for base in graph.overridden(subject):
                self.by_base.setdefault(base.key, []).append(subject)
            for name in self._outside_bases(subject):
                self.by_outside_base.setdefault(name, []).append(subject)
        holders = (graph.types.holder_of(each) for each in subjects if each.kind == "constructor")
        self.classes = {holder.key: holder for holder in holders if holder}
        self._candidates: dict[object, tuple[Symbol, ...]] = {}
        self._queue: list[tuple[str, File]] = []
        self._queued: set[tuple[str, File | None]] = set()

    def _outside_bases(self, method: Symbol) -> list[str]:
        holder = self.graph.types.holder_of(method) if method.kind == "method" else None
        bases = self.graph.targets.ancestry(method, holder) if holder else []
        return [each.type for each in bases if isinstance(each.type, str)] + ["Object", "object"] * bool(holder)

    def edges(self) -> Iterator[Edge]:
        if self.classes:
            for holder in self.classes.values():
                self._look_for(holder.name, holder)
        else:
            for subject in self.subjects:
                self._look_for(self.name, subject)
        for name, file in self._queue:
            for reference in file.references(name):
                follows = reference.alias or (self.classes and reference.role == "inherit")
                if reference.role in self.roles or follows:
                    resolution = self.graph.targets.of(file, reference)
                    if follows:
                        self._follow(file, reference, resolution)
                    if reference.role in self.roles:
                        yield from self._edges(file, reference, resolution)

    def _look_for(self, name: str, defined: Symbol) -> None:
        is_local = defined.parent is not None and defined.parent.is_callable and not defined.definition.owner
        if is_local:
            self._add(name, [defined.file])
        elif (name, None) not in self._queued:
            self._queued.add((name, None))
            self._add(name, self.graph.project.mentioning(name, self.family))
        if defined.file.facts.bindings(EXPORTED + "default"):
            exported = self.graph.resolver.names.in_module(defined.file, FILE_SCOPE, "default", AS_ANY)
            if Named(defined) in exported:
                self._add("default", self._importers(defined.file))
        if defined.is_class:
            files = [defined.file] if is_local else self.graph.project.mentioning(name, self.family)
            for other in (*_OWN_CLASS, self.name) if self.classes else _OWN_CLASS:
                self._add(other, files)

    def _add(self, name: str, files: Iterable[File]) -> None:
        fresh = [(name, file) for file in files if (name, file) not in self._queued]
        self._queued.update(fresh)
        self._queue += fresh

    def _follow(self, file: File, reference: Reference, resolution: Resolution) -> None:
        """Look for an alias too, and for a subclass, which may have inherited a constructor."""
        keys = {each.symbol.key for each in (*resolution.sure, *resolution.possible)}
        if keys.isdisjoint(self.by_key) and keys.isdisjoint(self.classes) and not self._is_renamed(reference):
            return
        project = self.graph.project
        if reference.role == "inherit":
            derived = self.graph.holder(file, reference.position)
            constructors = self.graph.types.constructors(derived) if derived and derived.is_class else []
            if derived and any(each.symbol.key in self.by_key for each in constructors):
                self.classes[derived.key] = derived
                self._look_for(derived.name, derived)
        elif reference.alias == "default":
            self._add("default", self._importers(file))
        elif any(each.is_callable for each in file.around_position(reference.position)) and not any(
            each.kind == "field" for each in file.named(reference.alias)
        ):
            self._add(reference.alias, [file])
        else:
            self._add(reference.alias, project.mentioning(reference.alias, self.family))

    def _importers(self, module: File) -> list[File]:
        """The files that may import a module, whatever they call its default export."""
        project, stem = self.graph.project, module.path.rpartition("/")[2].partition(".")[0]
        # An index is imported by its folder's or its package's name, or as "..".
        spellings = ("import", "require", "export") if stem == "index" else (stem,)
        return project.files(
            sorted({path for word in spellings for path in project.paths_mentioning(word, self.family)})
        )

    def _is_renamed(self, reference: Reference) -> bool:
        """An alias of an alias refers to that alias, and only its calls show where it leads."""
        return reference.name not in (self.name, "default") and reference.role == "use"

    def _edges(self, file: File, reference: Reference, resolution: Resolution) -> Iterator[Edge]:
        found: dict[Symbol, int] = {}
        for named in resolution.possible:
            found |= dict.fromkeys(self.by_base.get(named.symbol.key, ()), GUESS)
            if subject := self.by_key.get(named.symbol.key):
                found[subject] = GUESS
        for name in resolution.outside:
            overriders = self.by_outside_base.get(name, [])
            if self.family == "go" and _GO_INTERFACE.fullmatch(name):
                overriders = [each for each in self.subjects if each.kind == "method"]
            fitting = (each for each in overriders if self.graph.targets.could_be(file, reference, each))
            found |= dict.fromkeys(fitting, DISPATCH)
        for named in resolution.sure:
            overriders = self.by_base.get(named.symbol.key, [])
            found |= {each: DISPATCH for each in overriders if self.graph.may_dispatch(named, each)}
        found |= {self.by_key[key]: sure for key, sure in _certainties(resolution.sure).items() if key in self.by_key}
        guesses = tuple(subject for subject, certainty in found.items() if certainty == GUESS)
        if resolution.is_open and reference.name != "default":
            guesses += tuple(each for each in self._could_be(file, reference) if not found or each not in found)
        yield from (Edge(file, reference, (subject,), sure) for subject, sure in found.items() if sure != GUESS)
        if guesses:
            yield Edge(file, reference, guesses, GUESS)

    def _could_be(self, file: File, reference: Reference) -> tuple[Symbol, ...]:
        if reference.name in _OWN_CLASS or (self.classes and reference.name == self.name != self.subjects[0].label):
            return ()
        if self.classes:
            fits = any(self.graph.targets.could_be(file, reference, each) for each in self.classes.values())
            return tuple(self.subjects) if fits and reference.role == "call" else ()
        call = reference.expression if reference.role == "call" else None
        key = (head := referred(reference)) and head[0], call and call[2] is not None and len(call[2]) + 1
        if key not in self._candidates:
            self._candidates[key] = tuple(e for e in self.subjects if self.graph.targets.could_be(file, reference, e))
        return self._candidates[key]
