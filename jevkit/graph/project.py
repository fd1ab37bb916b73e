"""The files of a root and their definitions, read as they are needed."""

import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from operator import attrgetter

from jevkit.config.settings import EXTENSIONS, FILE_BYTES
from jevkit.graph.rules import rules_of
from jevkit.graph.store import FactStore
from jevkit.index.documents import definition_term
from jevkit.index.store import Index
from jevkit.syntax.embedded import code_of
from jevkit.syntax.facts.model import (
    ATTACHED,
    CALLABLE_KINDS,
    CLASS_KINDS,
    NOWHERE,
    VARIABLE_KINDS,
    Definition,
    Expression,
    Facts,
    Reference,
    last_name,
)
from jevkit.syntax.languages import TEXT, language_of
from jevkit.syntax.levels import is_in_graph
from jevkit.tree.text import Skipped, read_text

# The flag of a definition that only a diff still has.
REMOVED = "removed"


class File:
    def __init__(self, path: str, language: str, facts: Facts) -> None:
        self.path = path
        self.language = language
        self.facts = facts
        self.rules = rules_of(language)
        self._references: dict[str, list[Reference]] = {}
        self._symbols: dict[int, Symbol] = {}

    def __repr__(self) -> str:
        return self.path

    def symbol(self, index: int) -> Symbol:
        if (symbol := self._symbols.get(index)) is None:
            symbol = self._symbols[index] = Symbol(self, self.facts.definition(index))
        return symbol

    @property
    def symbols(self) -> list[Symbol]:
        return [self.symbol(index) for index in range(self.facts.definition_count)]

    def named(self, key: str) -> list[Symbol]:
        """The definitions that are bound under a name, in any scope."""
        return [self.symbol(each.definition) for each in self.facts.bindings(key) if each.definition != NOWHERE]

    def around(self, scope: int) -> Iterator[Symbol]:
        """The definitions that hold a scope, innermost first."""
        return (self.symbol(index) for _, index in self.facts.scopes_around(scope) if index != NOWHERE)

    def around_position(self, position: int) -> Iterator[Symbol]:
        return self.around(self.facts.scope_at(position))

    def references(self, name: str) -> list[Reference]:
        if name not in self._references:
            self._references[name] = self.facts.references(name)
        return self._references[name]

    def references_within(self, spans: Iterable[tuple[int, int]]) -> list[Reference]:
        everything = self.facts.all_references
        edges = ([bisect_left(everything, at, key=attrgetter("position")) for at in span] for span in spans)
        return [reference for first, last in edges for reference in everything[first:last]]

    @cached_property
    def extended_aliases(self) -> list[Symbol]:
        """The type aliases to which this file adds members."""
        extended = (key.removeprefix(ATTACHED) for key in self.facts.bound_names if key.startswith(ATTACHED))
        return [each for key in extended for each in self.named(key) if each.kind == "type"]

    @cached_property
    def _variables(self) -> list[Symbol]:
        return [each for each in self.symbols if each.kind in VARIABLE_KINDS and not _is_in_literal(each)]

    def variable_at(self, position: int) -> Symbol | None:
        """The field or top-level variable whose declaration holds a position."""
        at = bisect_right(self._variables, position, key=lambda each: each.definition.span[0]) - 1
        return self._variables[at] if at >= 0 and position < self._variables[at].definition.span[1] else None

    def namespace(self, scope: int) -> str:
        return next((outer.definition.symbol for outer in self.around(scope) if outer.kind == "module"), "")


class Symbol:
    """A definition in its file. There is one object for each, so they compare by identity."""

    def __init__(self, file: File, definition: Definition) -> None:
        self.file = file
        self.definition = definition
        self.name = definition.name
        self.kind = definition.kind
        self.is_callable = self.kind in CALLABLE_KINDS
        self.is_class = self.kind in CLASS_KINDS

    def __repr__(self) -> str:
        return f"{self.definition.symbol}@{self.file.path}:{self.definition.line}"

    def has(self, flag: str) -> bool:
        return flag in self.definition.flags

    @cached_property
    def parent(self) -> Symbol | None:
        return next(self.file.around(self.definition.home), None)

    @cached_property
    def label(self) -> str:
        """The qualified name without its package or namespace, which the path already tells."""
        namespace = self.file.namespace(self.definition.home) if self.file.rules.namespaces else ""
        return self.definition.symbol.removeprefix(namespace + ".")

    @cached_property
    def signature(self) -> tuple[str, ...]:
        """What tells it from its overloads."""
        if not (self.file.rules.overloads and self.is_callable):
            return ()
        types = (_spelling(each.type, self.definition.generics) for each in self.definition.parameters)
        generics = len(self.definition.generics) if self.file.language == "csharp" else 0
        return (*types, *["const"] * self.has("const"), *["<>"] * generics)

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Shared by the parts of one thing: its overload stubs, its accessors, its versions under `#if`."""
        sort = self.is_class or self.kind == "type", self.file.rules.is_dynamic and self.has("static")
        return (
            self.file.path,
            self.definition.home,
            self.definition.symbol or self.definition.span,
            self.signature,
            sort,
        )


def _is_in_literal(symbol: Symbol) -> bool:
    return symbol.parent is not None and symbol.parent.kind == "object"


def _spelling(declared: Expression, generics: Sequence[str]) -> str:
    if declared and declared[0] == "apply":
        return f"{last_name(declared)}<{','.join(_spelling(each, generics) for each in declared[2])}>"
    return "?" if (name := last_name(declared)) in generics else name


class Project:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.root = index.root
        self.paths = index.files
        self._store = FactStore(index)
        self._extensions = EXTENSIONS.get()
        self._file_bytes = FILE_BYTES.get()
        self._languages: dict[str, str] = {}
        self._files: dict[str, File] = {}
        # The text of files that have no stored facts.
        self._unparsed: dict[str, str] = {}
        self._mentions: dict[tuple[str, str], list[str]] = {}
        self._definitions: dict[tuple[str, str], list[Symbol]] = {}

    def language(self, path: str) -> str:
        if (language := self._languages.get(path)) is None:
            language = language_of(path, self._extensions)
            if language == TEXT and "." not in path.rpartition("/")[2]:
                language = code_of(self.text(path), language)[1]
            self._languages[path] = language
        return language

    def is_code(self, path: str, family: str = "") -> bool:
        language = self.language(path)
        return rules_of(language).family == family if family else is_in_graph(language)

    def text(self, path: str) -> str:
        try:
            return read_text(os.path.join(self.root, path), self._file_bytes)
        except Skipped:
            return ""

    def file(self, path: str) -> File:
        return self._files.get(path) or self.files([path])[0]

    def files(self, paths: Iterable[str], holding: str = "") -> list[File]:
        """With `holding`, a file that would have to be parsed is left out unless it has that word."""
        paths, missing = list(paths), []
        for path in paths:
            if path not in self._files:
                language = self.language(path)
                if path not in self._unparsed and (facts := self._store.load(path, language)):
                    self._files[path] = File(path, language, facts)
                elif not holding or self._holds(path, holding):
                    missing.append((path, language))
        for (path, language), facts in zip(missing, self._store.compute(missing) if missing else (), strict=True):
            self._files[path] = File(path, language, facts)
            self._unparsed.pop(path, None)
        return [self._files[path] for path in paths if path in self._files]

    def flaws(self) -> dict[str, str]:
        """Those of the files whose facts were used."""
        return {path: flaw for path, flaw in sorted(self.index.manifest.flaws.items()) if path in self._files}

    def _holds(self, path: str, word: str) -> bool:
        if (text := self._unparsed.get(path)) is None:
            text = self._unparsed[path] = self.text(path)
        # The word comes first in the pattern, so that the search can skip to it.
        return word in text and re.search(rf"{re.escape(word)}(?!\w)(?<!\w.{{{len(word)}}})", text) is not None

    def paths_mentioning(self, name: str, family: str = "") -> list[str]:
        if (paths := self._mentions.get((name, family))) is None:
            paths = [path for path in self.index.paths_mentioning(name) if self.is_code(path, family)]
            self._mentions[name, family] = paths
        return paths

    def mentioning(self, name: str, family: str = "") -> list[File]:
        return self.files(self.paths_mentioning(name, family), name)

    def definitions(self, name: str, family: str = "") -> list[Symbol]:
        """Every definition of that name."""
        if (found := self._definitions.get((name, family))) is None:
            found = [symbol for file in self.mentioning(name, family) for symbol in file.named(name)]
            self._definitions[name, family] = found
        return found

    def is_defined(self, name: str) -> bool:
        """As the search index sees it, which parses nothing."""
        return bool(self.index.corpus.holders(definition_term(name)))

    @cached_property
    def by_file_name(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for path in self.paths:
            names.setdefault(path.rpartition("/")[2], []).append(path)
        return names

    @cached_property
    def by_folder(self) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {}
        for path in self.paths:
            folders.setdefault(path.rpartition("/")[0], []).append(path)
        return folders


def shared_folders(one: str, other: str) -> int:
    """How many folders two paths start with in common."""
    pairs = zip(one.split("/")[:-1], other.split("/")[:-1], strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
