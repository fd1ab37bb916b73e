"""Reads the matches that declare something: definitions, variables, parameters and scopes."""

import re
from typing import TYPE_CHECKING

from jevkit.syntax.facts.dialects import Dialect
from jevkit.syntax.facts.expressions import Expressions, container, select
from jevkit.syntax.facts.matches import Parts
from jevkit.syntax.facts.model import CALLABLE_KINDS, CLASS_KINDS, NOWHERE, Binding, Expression, Parameter, last_name
from jevkit.syntax.facts.narrowing import narrowed_spans
from jevkit.syntax.facts.patterns import Target, targets
from jevkit.syntax.facts.references import ReferenceReader, first
from jevkit.syntax.facts.scopes import END, HOLDS_MEMBERS, OpenScope, Place

if TYPE_CHECKING:
    from tree_sitter import Node

_MODIFIERS = re.compile(
    rb"\b(static|private|partial|virtual|override|abstract|extern|explicit|classmethod|staticmethod|overload|contextmanager"
    rb"|asynccontextmanager|Test|Fact|Theory)\b|(property|\breify|\.setter|\bget(?= )|\bset(?= ))\b"
)
_CONSTRUCTORS = ("__init__", "constructor", "__construct")
_INFERRED = ("var", "auto", "_")
_MOST_RETURNS = 6


def _place(name: Node, whole: Node) -> Place:
    row, column = whole.end_point
    start = min(whole.start_point[0], name.start_point[0]) + 1
    return name.start_point[0] + 1, start, max(start, row + bool(column)), whole.byte_range


class DeclarationReader(ReferenceReader):
    def __init__(self, reader: Expressions, dialect: Dialect) -> None:
        super().__init__(reader)
        self.dialect = dialect
        # For a lambda, class or literal that is being assigned, by its start: the variable and its statement.
        self._assigned_to: dict[int, tuple[Target, Node, OpenScope]] = {}
        self._defined: set[int] = set()
        self._parameter = (0, 0)
        # Type parameters that are written before their definition, each with the byte by which that must start.
        self._generics_ahead: list[tuple[int, Parts]] = []

    def on_scope(self, _variant: str, node: Node, _parts: Parts) -> None:
        self.scopes.open(node.start_byte, node.end_byte)

    def on_branch(self, _variant: str, node: Node, _parts: Parts) -> None:
        self.scopes.branches.append(node.end_byte)

    def on_package(self, _variant: str, node: Node, parts: Parts) -> None:
        self._open_module(node, parts["name"][0], END)

    def _open_module(self, node: Node, name: Node, end: int) -> None:
        self.claim(name)
        dotted = self.reader.text(name).replace("::", ".").strip("\"'")
        index = self.scopes.define(dotted, "module", _place(name, node), self.scopes.stack[-1])
        self.scopes.open(node.start_byte, end, index)

    def on_definition(self, kind: str, node: Node, parts: Parts) -> None:
        name, home = first(parts, "name"), self.scopes.stack[-1]
        if node.id in self._defined:
            return None
        if kind == "module" and name:
            self._defined.add(node.id)
            return self._open_module(node, name, node.end_byte)
        found = Target(node, self._type(parts), owner=self.reader.read(first(parts, "owner")))
        if assigned := self._assigned_to.pop(node.start_byte, None):
            variable, statement, home = assigned
            if name:
                self.claim(name)
            return self._define(kind, node, variable._replace(type=found.type), parts, home, statement)
        if name is None:
            return self._define(kind, node, found, parts, home, node, is_named=False)
        for target in targets(self.reader, name, found):
            if self.claim(target.name):
                return self._define(kind, node, target, parts, home, node)
        return None

    def _define(
        self, kind: str, node: Node, target: Target, parts: Parts, home: OpenScope, whole: Node, is_named: bool = True
    ) -> None:
        self._defined.add(node.id)
        name = self.reader.text(target.name) if is_named else ""
        if home.kind in CLASS_KINDS and node.parent and node.parent.type == "friend_declaration":
            home = self.scopes.nearest(frozenset(("module",))) or self.scopes.stack[0]
        flags = self._flags(whole, target.name)
        owner_name = last_name(target.owner) or (home.symbol.rpartition(".")[2] if home.kind in CLASS_KINDS else "")
        if kind == "function" and owner_name:
            is_cpp_constructor = name == owner_name and target.signature is not None
            kind = "constructor" if name in _CONSTRUCTORS or is_cpp_constructor else kind
        needs_body = kind in CALLABLE_KINDS - {"macro"} or node.type.endswith("_specifier")
        if needs_body and self.reader.shapes and not _has_body(node):
            flags += ("declaration",)
        if node.type == "arrow_function":
            flags += ("arrow",)
        if (before := target.name.prev_sibling) and before.type == "explicit_interface_specifier":
            flags += ("explicit",)
        if target.signature is not None:
            qualifiers = (self.reader.text(child) for child in target.signature.named_children)
            flags += tuple(word for word in qualifiers if word in ("const", "override", "&&"))
        index = self.scopes.define(
            name,
            kind,
            _place(target.name, whole),
            home,
            node.end_byte if self.dialect.is_python else 0,
            type=target.type,
            value=self.reader.read(first(parts, "value")),
            owner=target.owner,
            flags=flags,
        )
        self.scopes.open(node.start_byte, node.end_byte, index)
        ahead, self._generics_ahead = self._generics_ahead, []
        for end, generic in ahead:
            if node.start_byte < end:
                self.on_generic("", node, generic)

    def _flags(self, whole: Node, name: Node) -> tuple[str, ...]:
        found = _MODIFIERS.findall(self.reader.source, whole.start_byte, name.start_byte + 1)
        return tuple(word.decode() or "property" for word, _ in found)

    def _type(self, parts: Parts) -> Expression:
        declared = self.reader.read(first(parts, "type"))
        return None if declared and declared[0] == "name" and declared[1] in _INFERRED else declared

    def on_variable(self, variant: str, node: Node, parts: Parts) -> None:
        given = first(parts, "value")
        value = self.reader.read(given)
        if variant in ("element", "entered"):
            value, given = (variant, value), None
        elif variant == "member":
            value = ("self", node.start_byte)
        elif variant == "among" and len(names := node.children_by_field_name("name")) > 1:
            value, given = ("item", value, names.index(parts["name"][0])), None
        for pattern in parts.get("name", ()):
            for target in targets(self.reader, pattern, Target(node, self._type(parts), value)):
                if target.name.start_byte not in self.claimed:
                    self._variable(variant, node, target, given if target.value is value else None, parts)

    def _variable(self, variant: str, node: Node, target: Target, given: Node | None, parts: Parts) -> None:
        name, home, value = self.reader.text(target.name), self.scopes.stack[-1], target.value
        is_function = value is not None and value[0] == "definition"
        if target.signature is not None and not home.is_local:
            self.claim(target.name)
            return self._define("function", node, target, {}, home, node)
        if target.signature is not None and self.reader.shapes.get("new_expression"):
            # In a C++ function, `Type name(argument);` makes an object.
            self.refer("call", self.reader.name_node(first(parts, "type")), ("new", target.type, None))
        if target.owner is not None:
            if self._is_own_object(target.owner) and (holder := self.scopes.nearest(HOLDS_MEMBERS)):
                home, target = holder, target._replace(owner=None)
            elif (public := _exported_name(target.owner, name)) and not home.is_local:
                self.export(public, value)
                is_nameless = given is not None and given.type != "object" and not select(given, "name")
                if not is_function or (public == "default" and not is_nameless):
                    return self.refer("import", self.reader.name_node(given), value, public)
                target = target._replace(owner=None)
            elif not is_function or self.dialect.is_python:
                return None
            elif target.owner and last_name(target.owner) == "prototype":
                target = target._replace(owner=target.owner[1])
        elif variant == "assigned":
            return self.scopes.bind(name, "assigned", home.index, node.end_byte, value=value)
        self.claim(target.name)
        if is_function and value is not None:
            self._assigned_to[value[1]] = target, node, home
            self.expect(value, ("typed", target.type))
            return None
        self._note_alias(name, target, given)
        # A loop's variable holds in its body, which is inside the node.
        position = node.end_byte if variant == "" else (first(parts, "value") or target.name).end_byte
        if _is_required(value):
            self.scopes.bind(name, "import", home.index, value=value)
        elif home.is_local:
            self._bind_local(name, position, target.type, value)
        else:
            # The order of assignments to a field in several methods is not known.
            position = position if self.dialect.is_python and home is self.scopes.stack[-1] else 0
            flags = self._flags(node, target.name)
            place = _place(target.name, node)
            self.scopes.define(name, "variable", place, home, position, type=target.type, value=value, flags=flags)
        return None

    def _note_alias(self, name: str, target: Target, given: Node | None) -> None:
        match target.value:
            case ("module", _):
                self._refer_from(target.name, "import", "default", ("member", target.value, "default"), name)
            case ("member", _, original) if given is None:
                role = "import" if _is_required(target.value) else "use"
                self._refer_from(target.name, role, original, target.value, name)
            case ("name", original, position) if self.local_until.get(original, 0) > position:
                pass
            case ("name" | "member" | "path", *_):
                self.refer("use", self.reader.name_node(given), target.value, name)

    def _refer_from(self, node: Node, role: str, name: str, value: Expression, alias: str) -> None:
        self.scopes.references[name].append((role, node.start_point[0] + 1, node.start_byte, value, alias))

    def _is_own_object(self, owner: tuple[object, ...]) -> bool:
        return owner[0] == "self" or (self.dialect.is_python and owner[:2] in (("name", "self"), ("name", "cls")))

    def _bind_local(self, name: str, position: int, declared: Expression, value: Expression) -> None:
        scope = self.scopes.stack[-1]
        self.scopes.bind(name, "variable", scope.index, position, NOWHERE, declared, value)
        self.local_until[name] = max(self.local_until.get(name, 0), scope.end)

    def on_parameter(self, variant: str, node: Node, parts: Parts) -> None:
        scope = self.scopes.stack[-1]
        # Skip a second match of one parameter, and the parameters of its function type.
        if scope.definition == NOWHERE or (self._parameter[0] == scope.index and node.start_byte < self._parameter[1]):
            return
        self._parameter = scope.index, node.end_byte
        function, declared = self.scopes.definitions[scope.definition], self._type(parts)
        if declared == ("builtin", "void") and "name" not in parts:
            return
        kind, at = variant or ("optional" if "value" in parts else "plain"), len(function.parameters)
        value: Expression = None
        if expected := self.expected.get(self.scopes.start_of(scope)):
            value = ("parameter", expected, at)
        elif self.dialect.is_python and at == 0 and _takes_own_object(function.kind, function.flags) and not variant:
            kind, value = "self", ("self", node.start_byte)
            if "classmethod" in function.flags or function.name in ("__new__", "__init_subclass__"):
                value = ("member", value, "__class__")
            declared = None
        elif kind == "self" and last_name(declared) in ("", "Self"):
            value = ("self", node.start_byte)
        if kind in ("rest", "keywords") and not self.dialect.rest_is_array:
            declared = container("[]", declared)
        # Go gives several names one type.
        patterns: list[Node | None] = [*(parts.get("name") or node.children_by_field_name("name"))]
        for pattern in patterns or [None if "type" in parts else node]:
            named = list(targets(self.reader, pattern, Target(node, declared, value)))
            whole = named[0] if len(named) == 1 and named[0].value is value else Target(node, declared)
            name = self.reader.text(whole.name) if whole.name is not node or pattern is node else ""
            self.scopes.extend(scope, "parameters", Parameter(name if name.isidentifier() else "", kind, whole.type))
            for target in named:
                self.claim(target.name)
                self._bind_parameter(node, target)

    def _bind_parameter(self, node: Node, target: Target) -> None:
        name, scope = self.reader.text(target.name), self.scopes.stack[-1]
        if scope.kind in CLASS_KINDS:
            holder: OpenScope | None = scope
        else:
            self._bind_local(name, 0, target.type, target.value)
            is_field = re.match(rb"(?:private|public|protected|readonly) ", self.reader.source[node.start_byte :][:10])
            holder = self.scopes.nearest(CLASS_KINDS) if is_field else None
        if holder:
            self.scopes.define(name, "variable", _place(target.name, node), holder, type=target.type)

    def on_generic(self, variant: str, node: Node, parts: Parts) -> None:
        scope, name = self.scopes.stack[-1], parts["name"][0]
        if variant == "ahead" and node.parent and (template := node.parent.parent):
            self._generics_ahead.append((template.end_byte, parts))
        text = self.reader.text(name)
        self.claim(name)
        if scope.definition != NOWHERE and text not in self.scopes.definitions[scope.definition].generics:
            self.scopes.extend(scope, "generics", text)
        self.scopes.bind(text, "generic", scope.index, declared=self._type(parts))

    def on_narrow(self, variant: str, node: Node, parts: Parts) -> None:
        home, declared = self.scopes.stack[-1].index, self._type(parts)
        declared = ("either", declared[1]) if declared and declared[0] == "tuple" else declared
        for start, end in narrowed_spans(node) if variant == "test" else [node.byte_range]:
            narrowed = Binding("narrowed", home, start, end, type=declared)
            self.scopes.bindings[self.reader.text(parts["name"][0])].append(narrowed)

    def on_result(self, _variant: str, node: Node, _parts: Parts) -> None:
        if (index := self.scopes.stack[-1].definition) != NOWHERE:
            function = self.scopes.definitions[index]._replace(type=self.reader.read(node))
            self.scopes.definitions[index] = function
            self.expect(function.value, ("typed", function.type))

    def on_return(self, _variant: str, node: Node, _parts: Parts) -> None:
        if scope := self.scopes.nearest(CALLABLE_KINDS):
            function = self.scopes.definitions[scope.definition]
            earlier = function.value[1] if function.value and function.value[0] == "either" else ()
            self.expect(returned := self.reader.read(node), ("typed", function.type))
            if len(earlier) < _MOST_RETURNS:
                value = ("either", (*earlier, returned))
                self.scopes.definitions[scope.definition] = function._replace(value=value)


def _has_body(node: Node) -> bool:
    inner = node if select(node, "body") or not node.named_child_count else node.named_children[-1]
    return select(inner, "body") is not None or inner.type in ("func_literal", "block")


def _takes_own_object(kind: str, flags: tuple[str, ...]) -> bool:
    return kind in ("method", "constructor") and "staticmethod" not in flags


def _is_required(value: Expression) -> bool:
    """Whether the value is a module or its member, which makes the variable an import."""
    while value and value[0] in ("member", "await"):
        value = value[1]
    return value is not None and value[0] == "module"


def _exported_name(owner: Expression, name: str) -> str:
    """The name that a CommonJS assignment exports, if it is one."""
    if last_name(owner) == "exports":
        return name
    return "default" if (last_name(owner), name) == ("module", "exports") else ""
