"""Expressions and types of any grammar, in one small form.

    name text position      member object name      path scope name      module specifier     builtin name
    self position           super position          definition position  text text position   keyword name value
    call callee arguments   new type arguments      apply base arguments signature types type binary operator a b
    typed type              typeof value            either items         tuple items          list items
    element value           item value index        await value          entered value        deref value
    address value           variant path value index                     parameter function index
    indirect callee None    argument callee index

`apply` is both `list[int]` and `items[0]`. Arguments are None when their number is not known.
"""

import re
from typing import TYPE_CHECKING

from jevkit.syntax.facts.dialects import Shape
from jevkit.syntax.facts.model import Expression, last_name

if TYPE_CHECKING:
    from tree_sitter import Node

type Selector = str | int

_DEEPEST = 40
_MOST_ITEMS = 8
_OWN_OBJECT = ("self", "this", "$this", "Self")
_ARGUMENT_LISTS = ("type_arguments", "type_argument_list", "template_argument_list", "type_parameter")
_TYPE_IN_QUOTES = re.compile(r"""["']((?:\w+\.)*_?[A-Z][\w.\[\], |]*)["']""")
_COMPARISONS = frozenset("== != < > <= >= === !== instanceof in is".split())
_VALUE_TYPES = frozenset(
    """bool char byte sbyte short ushort int uint long ulong float double decimal DateTime DateTimeOffset TimeSpan Guid
    Boolean Char Byte SByte Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal""".split()
)
_UNARY = {"*": "deref", "&": "address", "<-": "element"}


def literal(type_name: str) -> Expression:
    return ("typed", ("builtin", type_name))


def container(name: str, element: Expression, depth: int = 1) -> Expression:
    for _ in range(depth):
        element = ("apply", ("builtin", name), (element,))
    return element


def children(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra and child.type != "lifetime"]


def select(node: Node, selector: Selector) -> Node | None:
    if isinstance(selector, str):
        return node.child_by_field_name(selector)
    named = children(node)
    return named[selector] if -len(named) <= selector < len(named) else None


class Expressions:
    def __init__(self, source: bytes, shapes: dict[str, Shape]) -> None:
        self.source = source
        self.shapes = shapes
        self._rules = {kind: (getattr(self, "_" + shape, None), rest) for kind, (shape, rest) in shapes.items()}
        self._calls: dict[int, Expression] = {}
        self._depth = 0

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def shape(self, node: Node) -> Shape:
        return self.shapes.get(node.type, ("", ()))

    def read(self, node: Node | None) -> Expression:
        if node is None or self._depth > _DEEPEST:
            return None
        rule, selectors = self._rules.get(node.type, (None, ()))
        if rule is None:
            return None if self.shapes else self._word(node)
        self._depth += 1
        expression: Expression = rule(node, *selectors)
        self._depth -= 1
        return expression

    def part(self, node: Node, selector: Selector) -> Expression:
        return self.read(select(node, selector))

    def name_node(self, node: Node | None) -> Node | None:
        """The token that names what an expression refers to or calls."""
        while node is not None:
            shape, selectors = self.shape(node)
            if shape == "name" or not node.named_child_count or not self.shapes:
                return node if shape in ("name", "") else None
            if shape in ("member", "path", "arrow", "invoke", "qualified", "reference", "conditional"):
                node = select(node, selectors[1])
            elif shape in ("apply", "inner", "tagged", "macro"):
                node = select(node, selectors[0])
            else:
                return None
        return None

    def callee(self, call: Node, selector: Selector) -> Node | None:
        """The TypeScript grammar reads `await f<T>()` as a call of `await f`, and `!f<T>()` likewise."""
        node = select(call, selector)
        while node is not None and node.type in ("await_expression", "unary_expression"):
            node = select(node, -1)
        return node

    def arguments(self, node: Node | None) -> tuple[Expression, ...] | None:
        if node is None or not node.type.endswith(("arguments", "_list")):
            return None
        given = children(node)
        if any(self.shape(argument)[0] == "spread" for argument in given):
            return None
        return tuple(map(self.read, given))

    def _word(self, node: Node) -> Expression:
        """All that is read of a grammar with no table."""
        text = self.text(node)
        if text in _OWN_OBJECT:
            return ("self", node.start_byte)
        return ("name", text, node.start_byte) if text.isidentifier() else None

    def _name(self, node: Node) -> Expression:
        return ("name", self.text(node), node.start_byte)

    def _self(self, node: Node) -> Expression:
        return ("self", node.start_byte)

    def _super(self, node: Node) -> Expression:
        return ("super", node.start_byte)

    def _definition(self, node: Node) -> Expression:
        return ("definition", node.start_byte)

    def _builtin(self, node: Node) -> Expression:
        return ("builtin", " ".join(self.text(node).split()))

    def _literal(self, _node: Node, type_name: str) -> Expression:
        return literal(type_name)

    def _characters(self, _node: Node) -> Expression:
        return ("typed", container("*", ("builtin", "char")))

    def _number(self, node: Node) -> Expression:
        text = self.text(node).lower()
        if not text.startswith("0x") and (text[-1] in "fdm" or "." in text or "e" in text):
            return literal({"f": "float", "m": "decimal"}.get(text[-1], "double"))
        return literal("long" if text.endswith("l") else "int")

    def _text(self, node: Node) -> Expression:
        quoted = node.end_byte - node.start_byte < 80 and _TYPE_IN_QUOTES.fullmatch(self.text(node))
        return ("text", quoted[1], node.start_byte) if quoted else literal("str")

    def _inner(self, node: Node, selector: Selector) -> Expression:
        return self.part(node, selector)

    def _nullable(self, node: Node, inner: Selector) -> Expression:
        """In C#, `int?` is another type than `int`, but `string?` is `string`."""
        declared = self.part(node, inner)
        return container("Nullable", declared) if last_name(declared) in _VALUE_TYPES else declared

    def _tagged(self, node: Node, name: Selector) -> Expression:
        return self.part(node, name) or self._definition(node)

    def _access(self, tag: str, holder: Expression, node: Node | None) -> Expression:
        name = node if node is None or node.type in ("this", "integer_literal") else self.name_node(node)
        if node is None or name is None:
            return None
        text = self.text(name)
        if text.isdigit():
            return ("item", holder, int(text))
        access = (tag, holder, text)
        return ("apply", access, self._applied(node)) if self.shape(node)[0] == "apply" else access

    def _member(self, node: Node, holder: Selector, name: Selector) -> Expression:
        return self._access("member", self.part(node, holder), select(node, name))

    def _reference(self, node: Node, holder: Selector, name: Selector) -> Expression:
        return self._member(node, holder, name)

    def _conditional(self, node: Node, holder: Selector, name: Selector) -> Expression:
        """The `.name` of `holder?.name`, whose holder belongs to a node further out."""
        outer = node.parent
        while outer and (outer.type != "conditional_access_expression" or outer.start_byte == node.start_byte):
            outer = outer.parent
        return self._access("member", self.part(outer, holder) if outer else None, select(node, name))

    def _arrow(self, node: Node, holder: Selector, name: Selector) -> Expression:
        value = self.part(node, holder)
        is_arrow = (operator := select(node, "operator")) is not None and operator.type == "->"
        return self._access("member", ("deref", value) if is_arrow else value, select(node, name))

    def _path(self, node: Node, scope: Selector, name: Selector) -> Expression:
        holder = select(node, scope)
        return self._access("path", self.read(holder), select(node, name)) if holder else self.part(node, name)

    def _qualified(self, node: Node, scope: Selector, name: Selector) -> Expression:
        """C++ nests `a::b::c` to the right."""
        holder = self.part(node, scope) if select(node, scope) else ("module", "")
        while (rest := select(node, name)) is not None and rest.type == node.type:
            holder, node = self._access("path", holder, select(rest, scope)), rest
        return self._access("path", holder, rest)

    def _dotted(self, node: Node) -> Expression:
        first, *rest = self.text(node).split("::")
        path: Expression = ("name", first.strip(), node.start_byte) if first else ("module", "")
        for name in rest:
            path = ("path", path, name.strip())
        return path

    def _call(self, node: Node, callee: Selector, arguments: Selector) -> Expression:
        # Each link of a chain is read again as the object of the next.
        if node.id not in self._calls:
            function, given = self.callee(node, callee), select(node, arguments)
            first = given and function and self.text(function) in ("require", "import") and select(given, 0)
            self._calls[node.id] = (
                ("module", self.text(first)[1:-1])
                if first and first.type == "string"
                else ("call", self.read(function), self.arguments(given))
            )
        is_awaited = (written := select(node, callee)) is not None and written.type == "await_expression"
        return ("await", self._calls[node.id]) if is_awaited else self._calls[node.id]

    def _invoke(self, node: Node, holder: Selector, name: Selector, arguments: Selector) -> Expression:
        callee = self._member(node, holder, name) if select(node, holder) else self.part(node, name)
        return ("call", callee, self.arguments(select(node, arguments)))

    def _macro(self, node: Node, name: Selector) -> Expression:
        return ("call", self.part(node, name), None)

    def _new(self, node: Node, made: Selector, arguments: Selector) -> Expression:
        given = select(node, arguments)
        return ("new", self.part(node, made), self.arguments(given) if given else ())

    def _applied(self, node: Node) -> tuple[Expression, ...]:
        rest = children(node)[1:]
        return tuple(map(self.read, children(rest[0]) if rest and rest[0].type in _ARGUMENT_LISTS else rest))

    def _apply(self, node: Node, base: Selector) -> Expression:
        return ("apply", self.part(node, base), self._applied(node))

    def _cast(self, node: Node, target: Selector, otherwise: Selector | None = None) -> Expression:
        if otherwise is not None and select(node, target) is None:  # as const
            return self.part(node, otherwise)
        return ("typed", self.part(node, target))

    def _typeof(self, node: Node, value: Selector) -> Expression:
        return ("typeof", self.part(node, value))

    def _await(self, node: Node, value: Selector) -> Expression:
        return ("await", self.part(node, value))

    def _element(self, node: Node, value: Selector) -> Expression:
        return ("element", self.part(node, value))

    def _unary(self, node: Node, operand: Selector) -> Expression:
        operator, value = node.children[0].type, self.part(node, operand)
        return literal("bool") if operator == "!" else (_UNARY[operator], value) if operator in _UNARY else value

    def _binary(self, node: Node) -> Expression:
        operator = self.text(sign) if (sign := select(node, "operator")) else ""
        if operator in _COMPARISONS:
            return literal("bool")
        sides = self.part(node, "left"), self.part(node, "right")
        return ("either", sides) if operator in ("??", "||") else ("binary", operator, *sides)

    def _items(self, node: Node, selectors: tuple[Selector, ...]) -> tuple[Expression, ...]:
        chosen = [select(node, selector) for selector in selectors] or children(node)[:_MOST_ITEMS]
        return tuple(map(self.read, chosen))

    def _either(self, node: Node, *selectors: Selector) -> Expression:
        return ("either", self._items(node, selectors))

    def _list(self, node: Node, *selectors: Selector) -> Expression:
        return ("list", self._items(node, selectors))

    def _tuple(self, node: Node) -> Expression:
        return ("tuple", self._items(node, ()))

    def _several(self, node: Node) -> Expression:
        items = self._items(node, ())
        return items[0] if len(items) == 1 else ("tuple", items)

    def _array(self, node: Node, element: Selector) -> Expression:
        dimensions = select(node, "dimensions")
        return container("[]", self.part(node, element), self.text(dimensions).count("[") if dimensions else 1)

    def _new_array(self, node: Node, element: Selector) -> Expression:
        parts = node.children_by_field_name("dimensions")
        depth = sum(self.text(part).count("[") if part.type == "dimensions" else 1 for part in parts)
        return ("typed", container("[]", self.part(node, element), depth))

    def _class_object(self, node: Node, described: Selector) -> Expression:
        return ("typed", container("Class", self.part(node, described)))

    def _descriptor(self, node: Node, base: Selector, declarator: Selector) -> Expression:
        stars = self.text(rest).count("*") if (rest := select(node, declarator)) else 0
        return container("*", self.part(node, base), stars)

    def _signature(self, node: Node, parameters: Selector, result: Selector) -> Expression:
        taken = select(node, parameters)
        return ("signature", self._items(taken, ()) if taken else (), self.part(node, result))

    def _keyword(self, node: Node, name: Selector, value: Selector) -> Expression:
        return ("keyword", self.text(key), self.part(node, value)) if (key := select(node, name)) else None

    def _argument(self, node: Node) -> Expression:
        # `this` is not a named node in C#.
        value, name = self.read(node.children[-1]), select(node, "name")
        return ("keyword", self.text(name), value) if name else value
