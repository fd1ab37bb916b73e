"""The references to a definition: under its name, its aliases and, for a constructor, its class's."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from jevkit.graph.edges import DISPATCH, GUESS, Edge, Graph, certainties, distinct
from jevkit.graph.project import REMOVED, File, Symbol
from jevkit.graph.targets import Resolution, is_bare, referred
from jevkit.graph.types import children
from jevkit.graph.values import AS_ANY, Named
from jevkit.syntax.facts.model import CONSTRUCTOR, EXPORTED, FILE_SCOPE, Reference

# Names by which code constructs its own class.
_OWN_CLASS = (CONSTRUCTOR, "cls", "Self", "__class__")
# Go cannot tell us whether a type from outside is an interface, but its conventions mostly do.
_GO_INTERFACE = re.compile(r"error|Interface|Value|Conn|Context|Hash|\w*(?<!Buff)(?<!Build)(?<!Head)[eo]r")


def incoming(graph: Graph, subjects: Sequence[Symbol], roles: Collection[str]) -> list[Edge]:
    """The references to some definitions. Those of one name share the work."""
    groups: dict[tuple[str, str, bool], list[Symbol]] = {}
    for subject in subjects:
        groups.setdefault((subject.name, subject.file.rules.family, subject.kind == "constructor"), []).append(subject)
    return [edge for group in groups.values() for edge in _Search(graph, group, roles).edges()]


def subtypes(graph: Graph, symbol: Symbol) -> list[Symbol]:
    """The types that derive from a type or implement it, directly or not."""
    types, level = graph.types, [symbol]
    if types.is_structural(symbol) and (methods := [each for each in children(symbol) if each.is_callable]):
        level += filter(None, map(types.holder_of, graph.overriders(methods[0])))
    found = dict.fromkeys(level)
    while level:
        edges = incoming(graph, level, ("inherit",))
        blocks = (next(edge.file.around_position(edge.reference.position), None) for edge in edges)
        derived = (each.type for block in blocks if block for each in types.instances_of(block))
        level = [each for each in derived if isinstance(each, Symbol) and each.name and each not in found]
        found |= dict.fromkeys(level)
    return distinct(list(found)[1:])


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
        # When the subjects are constructors: the classes that use them, by key; and by name, each with a constructor.
        self.classes: dict[object, Symbol] = {}
        self.makers: dict[str, list[tuple[Symbol, Symbol]]] = {}
        self._removed = tuple(each for each in subjects if each.has(REMOVED))
        self._candidates: dict[object, tuple[Symbol, ...]] = {}
        self._queue: list[tuple[str, File]] = []
        self._queued: set[tuple[str, File]] = set()
        # The names that are looked for in every file.
        self._everywhere: set[str] = set()

    def _outside_bases(self, method: Symbol) -> list[str]:
        holder = self.graph.types.holder_of(method) if method.kind == "method" else None
        bases = self.graph.targets.ancestry(method, holder) if holder else []
        return [each.type for each in bases if isinstance(each.type, str)] + ["Object", "object"] * bool(holder)

    def edges(self) -> Iterator[Edge]:
        for subject in self.subjects:
            if subject.kind == "constructor" and (holder := self.graph.types.holder_of(subject)):
                self._look_for_class(holder, subject)
            else:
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

    def _look_for_class(self, made: Symbol, constructor: Symbol) -> None:
        self.classes[made.key] = made
        self.makers.setdefault(made.name, []).append((made, constructor))
        self._look_for(made.name, made)

    def _look_for(self, name: str, defined: Symbol) -> None:
        is_local = defined.parent is not None and defined.parent.is_callable and not defined.definition.owner
        if is_local or name not in self._everywhere:
            self._everywhere.update([] if is_local else [name])
            files = [defined.file] if is_local else self.graph.project.mentioning(name, self.family)
            self._add(name, files)
            if self.classes or any(each.is_class for each in self.subjects):
                for other in (*_OWN_CLASS, self.name):
                    self._add(other, files)
        if defined.file.facts.bindings(EXPORTED + "default"):
            exported = self.graph.resolver.names.in_module(defined.file, FILE_SCOPE, "default", AS_ANY)
            if Named(defined) in exported:
                self._add("default", self._importers(defined.file))

    def _add(self, name: str, files: Iterable[File]) -> None:
        fresh = [(name, file) for file in files if file.facts.refers_to(name) and (name, file) not in self._queued]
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
            inherited = next(filter(None, (self.by_key.get(each.symbol.key) for each in constructors)), None)
            if derived and inherited and derived.key not in self.classes:
                self._look_for_class(derived, inherited)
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
        found |= {self.by_key[key]: sure for key, sure in certainties(resolution.sure).items() if key in self.by_key}
        guesses = tuple(subject for subject, certainty in found.items() if certainty == GUESS)
        if resolution.is_open and reference.name != "default":
            guesses += tuple(each for each in self._could_be(file, reference) if not found or each not in found)
        elif self._removed and is_bare(reference) and not (resolution.sure or file.facts.bindings(reference.name)):
            guesses += self._removed
        yield from (Edge(file, reference, (subject,), sure) for subject, sure in found.items() if sure != GUESS)
        if guesses:
            yield Edge(file, reference, guesses, GUESS)

    def _could_be(self, file: File, reference: Reference) -> tuple[Symbol, ...]:
        if reference.name in _OWN_CLASS:
            return ()
        if self.classes:
            makers = self.makers.get(reference.name, []) if reference.role == "call" else []
            return tuple(
                {made: None for holder, made in makers if self.graph.targets.could_be(file, reference, holder)}
            )
        call = reference.expression if reference.role == "call" else None
        key = (head := referred(reference)) and head[0], call and call[2] is not None and len(call[2]) + 1
        if key not in self._candidates:
            self._candidates[key] = tuple(e for e in self.subjects if self.graph.targets.could_be(file, reference, e))
        return self._candidates[key]
