"""What one file defines, binds and refers to. Nothing here depends on another file."""

import marshal
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

# An expression or a type, as a tuple that starts with a tag; None is one that we cannot follow. A name carries its
# byte position, which gives its scope. expressions.py lists the tags.
type Expression = tuple[Any, ...] | None

CALLABLE_KINDS = frozenset(("function", "method", "constructor", "macro"))
CLASS_KINDS = frozenset(("class", "struct", "interface", "trait", "enum", "variant", "object"))
VARIABLE_KINDS = frozenset(("variable", "field"))

# Keys of bindings that no identifier can spell.
EVERYTHING = "*"
INCLUDES = "#"
EXPORTED = ">"  # + the name that importers see
ATTACHED = "+"  # + the name of the type that a definition elsewhere adds members to
# The name of a reference to a constructor that does not spell its class.
CONSTRUCTOR = "()"

FILE_SCOPE = 0
NOWHERE = -1


class Parameter(NamedTuple):
    name: str
    # plain, optional, rest, keywords or self.
    kind: str
    type: Expression


class Definition(NamedTuple):
    # Empty for a lambda or a literal that no variable names.
    name: str
    symbol: str
    kind: str
    # The line of the name, and the first and last line, decorators included.
    line: int
    start: int
    end: int
    # The bytes that it spans.
    span: tuple[int, int]
    # The scope that holds it, and its own.
    home: int = FILE_SCOPE
    scope: int = NOWHERE
    parameters: tuple[Parameter, ...] = ()
    # Declared or returned.
    type: Expression = None
    value: Expression = None
    bases: tuple[Expression, ...] = ()
    generics: tuple[str, ...] = ()
    # The type that it is a member of, when it is written outside that type.
    owner: Expression = None
    # Modifiers, such as static; and "declaration" when it has no body.
    flags: tuple[str, ...] = ()


class Binding(NamedTuple):
    # definition, variable, assigned, narrowed, generic or import.
    kind: str
    home: int
    # It holds from this byte on, and is certain to until that one.
    position: int
    until: int
    definition: int = NOWHERE
    type: Expression = None
    value: Expression = None


class Reference(NamedTuple):
    name: str
    # call, use, import or inherit.
    role: str
    line: int
    position: int
    expression: Expression
    # The name that this reference gives to what it refers to, as in `import a as b` or `b = a`.
    alias: str = ""


class Facts:
    """Parts are unpacked when first used, since a question about one name reads little of each file."""

    def __init__(self, packed: tuple[Any, ...]) -> None:
        self.packed = packed
        self._packed_scopes, self._definitions, self._bindings, self._references = packed[:4]
        # The qualified names of the modules that the file opens.
        self.modules: tuple[str, ...] = packed[4]
        self._bound: dict[str, list[Binding]] = {}

    @classmethod
    def pack(
        cls,
        scopes: list[tuple[int, int, int, int]],
        definitions: list[Definition],
        bindings: dict[str, list[Binding]],
        references: dict[str, list[tuple[Any, ...]]],
    ) -> Facts:
        """`scopes` are (start, end, parent, definition), in order; `references` lack their name."""
        dumps = marshal.dumps
        return cls(
            (
                dumps(tuple(zip(*scopes, strict=True))),
                [dumps(tuple(each._replace(parameters=tuple(map(tuple, each.parameters))))) for each in definitions],  # type: ignore[arg-type]
                {name: dumps(list(map(tuple, group))) for name, group in bindings.items()},
                {name: dumps(group) for name, group in references.items()},
                tuple({each.symbol: None for each in definitions if each.kind == "module"}),
            )
        )

    def definition(self, index: int) -> Definition:
        fields = list(marshal.loads(self._definitions[index]))
        fields[_PARAMETERS] = tuple(map(Parameter._make, fields[_PARAMETERS]))
        return Definition._make(fields)

    @property
    def definition_count(self) -> int:
        return len(self._definitions)

    @cached_property
    def definitions(self) -> list[Definition]:
        """All of them, anonymous ones too, outer before inner."""
        return [self.definition(index) for index in range(self.definition_count)]

    @property
    def bound_names(self) -> Iterable[str]:
        names: Iterable[str] = self._bindings
        return names

    def bindings(self, name: str) -> list[Binding]:
        if (found := self._bound.get(name)) is None:
            packed = self._bindings.get(name)
            found = self._bound[name] = list(map(Binding._make, marshal.loads(packed))) if packed else []
        return found

    def refers_to(self, name: str) -> bool:
        return name in self._references

    def references(self, name: str) -> list[Reference]:
        packed = self._references.get(name)
        return [Reference(name, *fields) for fields in marshal.loads(packed)] if packed else []

    @cached_property
    def all_references(self) -> list[Reference]:
        """In the order of the text. Mentions of local variables are not kept."""
        found = [reference for name in self._references for reference in self.references(name)]
        return sorted(found, key=lambda reference: reference.position)

    @property
    def calls(self) -> list[Reference]:
        return [reference for reference in self.all_references if reference.role == "call"]

    @cached_property
    def _scopes(self) -> tuple[tuple[int, ...], ...]:
        columns: tuple[tuple[int, ...], ...] = marshal.loads(self._packed_scopes)
        return columns

    def scope_at(self, position: int) -> int:
        starts, ends, parents, _ = self._scopes
        scope = bisect_right(starts, position) - 1
        while scope > FILE_SCOPE and ends[scope] <= position:
            scope = parents[scope]
        return scope

    def start_of(self, scope: int) -> int:
        return self._scopes[0][scope]

    def scopes_around(self, scope: int) -> Iterator[tuple[int, int]]:
        """The scope and those around it, each with the index of the definition that opens it, or NOWHERE."""
        _, _, parents, owners = self._scopes
        while scope != NOWHERE:
            yield scope, owners[scope]
            scope = parents[scope]


_PARAMETERS = Definition._fields.index("parameters")


def dotted_name(expression: Expression) -> str:
    """`a.b` for `a<T>::b`."""
    while expression and expression[0] == "apply":
        expression = expression[1]
    outer = dotted_name(expression[1]) if expression and expression[0] == "path" else ""
    return f"{outer}.{last_name(expression)}".lstrip(".")


def last_name(expression: Expression) -> str:
    """The name that a name, a member, a path or a generic type ends in."""
    match expression:
        case ("name" | "builtin", name, *_) | ("member" | "path", _, name):
            return str(name)
        case ("apply", base, _):
            return last_name(base)
    return ""
