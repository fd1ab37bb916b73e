"""The scopes, definitions and bindings of a file, while it is being read."""

from collections import defaultdict
from typing import Any

from jevkit.syntax.facts.model import (
    ATTACHED,
    CALLABLE_KINDS,
    CLASS_KINDS,
    FILE_SCOPE,
    NOWHERE,
    Binding,
    Definition,
    Expression,
    Facts,
    dotted_name,
    last_name,
)

# The line of the name, the first and the last line, and the bytes.
type Place = tuple[int, int, int, tuple[int, int]]

END = 2**31 - 1
HOLDS_MEMBERS = CLASS_KINDS | {"extension"}


class OpenScope:
    def __init__(self, index: int, end: int, definition: int, kind: str, symbol: str, is_local: bool) -> None:
        self.index = index
        self.end = end
        self.definition = definition
        self.kind = kind
        # What the names of its definitions are qualified by.
        self.symbol = symbol
        self.is_local = is_local


class Scopes:
    def __init__(self) -> None:
        self.definitions: list[Definition] = []
        self.bindings: dict[str, list[Binding]] = defaultdict(list)
        self.references: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self.stack = [OpenScope(FILE_SCOPE, END, NOWHERE, "", "", False)]
        # The ends of the open blocks that may not run.
        self.branches = [END]
        self._all = [(0, END, NOWHERE, NOWHERE)]

    def facts(self) -> Facts:
        return Facts.pack(self._all, self.definitions, self.bindings, self.references)

    def advance(self, position: int) -> None:
        while self.stack[-1].end <= position:
            self.stack.pop()
        while self.branches[-1] <= position:
            self.branches.pop()

    def open(self, start: int, end: int, index: int = NOWHERE) -> None:
        """Open a block, or the scope of the definition with that index."""
        outer, scope = self.stack[-1], len(self._all)
        self._all.append((start, end, outer.index, index))
        if index == NOWHERE:
            self.stack.append(OpenScope(scope, end, index, "", outer.symbol, True))
            return
        defined = self.definitions[index] = self.definitions[index]._replace(scope=scope)
        self.stack.append(OpenScope(scope, end, index, defined.kind, defined.symbol, defined.kind in CALLABLE_KINDS))

    def start_of(self, scope: OpenScope) -> int:
        return self._all[scope.index][0]

    def nearest(self, kinds: frozenset[str]) -> OpenScope | None:
        return next((scope for scope in reversed(self.stack) if scope.kind in kinds), None)

    def define(self, name: str, kind: str, place: Place, home: OpenScope, position: int = 0, **fields: Any) -> int:
        """Add a definition and bind its name."""
        index, owner = len(self.definitions), last_name(fields.get("owner"))
        if owner or home.kind in HOLDS_MEMBERS:
            kind = {"function": "method", "variable": "field"}.get(kind, kind)
        symbol = ".".join(filter(None, (home.symbol, dotted_name(fields.get("owner")), name)))
        self.definitions.append(Definition(name, symbol, kind, *place, home.index, **fields))
        if name:
            self.bind(name, "definition", NOWHERE if owner else home.index, position, index)
        if owner or "partial" in fields.get("flags", ()):
            self.bind(ATTACHED + (owner or name), "definition", NOWHERE, position, index)
        return index

    def bind(
        self,
        name: str,
        kind: str,
        home: int,
        position: int = 0,
        definition: int = NOWHERE,
        declared: Expression = None,
        value: Expression = None,
    ) -> None:
        self.bindings[name].append(Binding(kind, home, position, self.branches[-1], definition, declared, value))

    def extend(self, scope: OpenScope, field: str, item: object) -> None:
        """Add to the parameters, bases or generics of the definition that opens a scope."""
        defined = self.definitions[scope.definition]
        grown: Any = (*getattr(defined, field), item)
        self.definitions[scope.definition] = defined._replace(**{field: grown})
