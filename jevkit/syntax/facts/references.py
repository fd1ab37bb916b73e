"""Reads the matches that refer to something: calls, mentions, bases, imports and exports."""

import re
from typing import TYPE_CHECKING

from jevkit.syntax.facts.expressions import Expressions, select
from jevkit.syntax.facts.matches import Parts
from jevkit.syntax.facts.model import CONSTRUCTOR, EVERYTHING, EXPORTED, INCLUDES, NOWHERE, Binding, Expression
from jevkit.syntax.facts.patterns import imported
from jevkit.syntax.facts.scopes import Scopes

if TYPE_CHECKING:
    from tree_sitter import Node


def first(parts: Parts, name: str) -> Node | None:
    return parts[name][0] if name in parts else None


class ReferenceReader:
    """Has a method for each role in queries/README.md, which takes the role's variant, its node and its parts."""

    def __init__(self, reader: Expressions) -> None:
        self.reader = reader
        self.scopes = Scopes()
        # Where the names start that a match has dealt with.
        self.claimed: set[int] = set()
        # The byte up to which each name is a local variable.
        self.local_until: dict[str, int] = {}
        # For a lambda, by its start: a value of the type that its place calls for.
        self.expected: dict[int, Expression] = {}
        self._import_end = 0

    def claim(self, name: Node) -> bool:
        if (start := name.start_byte) in self.claimed:
            return False
        self.claimed.add(start)
        return True

    def refer(self, role: str, name: Node | None, expression: Expression, alias: str = "", key: str = "") -> None:
        if name is not None and self.claim(name):
            fields = (role, name.start_point[0] + 1, name.start_byte, expression, alias)
            self.scopes.references[key or self.reader.text(name)].append(fields)

    def on_ignore(self, _variant: str, node: Node, _parts: Parts) -> None:
        self.claim(node)

    def on_mention(self, variant: str, node: Node, _parts: Parts) -> None:
        if (start := node.start_byte) not in self.claimed and start >= self._import_end:
            name = self.reader.text(node)
            if self.local_until.get(name, 0) <= start:
                mentioned = ("name", name, start)
                self.refer(variant or "use", node, ("call", mentioned, ()) if variant else mentioned, key=name)

    on_use = on_mention

    def on_access(self, _variant: str, node: Node, _parts: Parts) -> None:
        name = self.reader.name_node(node)
        if name is not None and name.start_byte not in self.claimed and name.start_byte >= self._import_end:
            self.refer("use", name, self.reader.read(node))

    def on_application(self, _variant: str, node: Node, _parts: Parts) -> None:
        shape, selectors = self.reader.shape(node)
        expression = self.reader.read(node)
        expression = expression[1] if expression and expression[0] == "await" else expression
        if expression is None or expression[0] == "module":
            return
        callee = self.reader.callee(node, selectors[shape == "invoke"])
        if callee is not None and callee.type == "super":
            self.refer("call", callee, ("new", expression[1], expression[2]), key=CONSTRUCTOR)
        else:
            self.refer("call", self.reader.name_node(callee), expression)
        match expression[1]:
            case ("member", function, "call" | "apply") if callee and callee.type == "member_expression":
                # JavaScript's `f.call(...)` calls f, if f is a function.
                name = self.reader.name_node(select(callee, "object"))
                self.refer("call", name, ("indirect", function, None))
        for at, argument in enumerate(expression[2] or ()):
            self.expect(argument, ("argument", expression[1], at))

    def expect(self, value: Expression, expected: Expression) -> None:
        if value and value[0] == "definition" and expected and expected[1]:
            self.expected[value[1]] = expected

    def on_call(self, _variant: str, _node: Node, parts: Parts) -> None:
        if name := first(parts, "name"):
            (qualifier, _, text), holder = self.reader.text(name).rpartition("::"), first(parts, "object")
            is_member = holder is not None or qualifier
            callee = ("member", self.reader.read(holder), text) if is_member else ("name", text, name.start_byte)
            self.refer("call", name, ("call", callee, None), key=text)

    def on_invoke(self, _variant: str, node: Node, _parts: Parts) -> None:
        self.refer("call", self.reader.name_node(node), ("call", self.reader.read(node), None))

    def on_construct(self, _variant: str, _node: Node, parts: Parts) -> None:
        made, given = first(parts, "object"), parts["arguments"][0]
        if made is not None and (name := self.reader.name_node(made)):
            named = self.reader.read(made) or ("name", self.reader.text(name), name.start_byte)
            self.refer("call", name, ("new", named, self.reader.arguments(given)))
        else:
            own = self.reader.read(made) if made else ("self", given.start_byte)
            self.refer("call", made or given, ("new", own, self.reader.arguments(given)), key=CONSTRUCTOR)

    def on_base(self, _variant: str, node: Node, _parts: Parts) -> None:
        scope = self.scopes.stack[-1]
        if scope.definition != NOWHERE and (base := self.reader.read(node)):
            self.scopes.extend(scope, "bases", base)
            self.refer("inherit", self.reader.name_node(node), base)

    def on_import(self, variant: str, node: Node, parts: Parts) -> None:
        self._import_end = node.end_byte
        home, alias = self.scopes.stack[-1].index, first(parts, "alias")
        if path := first(parts, "path"):
            for name, source, value in imported(self.reader, path):
                bound = EVERYTHING if variant == "all" else self.reader.text(alias) if alias else name
                self._bind_import(bound, home, self.reader.name_node(source), value)
            return
        specifier = self.reader.text(parts["module"][0]).strip("\"'`<>")
        module: Expression = ("module", specifier)
        if variant in ("all", "file"):
            self._bind_import(EVERYTHING if variant == "all" else INCLUDES, home, None, module)
        elif variant == "default" and alias:
            self._bind_import(self.reader.text(alias), home, alias, ("member", module, "default"))
        elif member := first(parts, "name"):
            value = ("member", module, self.reader.text(member))
            self._bind_import(self.reader.text(alias or member), home, member, value)
        else:
            self._bind_import(self.reader.text(alias) if alias else _package_name(specifier), home, None, module)

    def _bind_import(self, name: str, home: int, source: Node | None, value: Expression) -> None:
        self.scopes.bind(name, "import", home, value=value)
        if source is not None and value is not None:
            original = value[1] if value[0] == "name" else value[2]
            self.refer("import", source, value, name if name != original else "", key=original)

    def on_export(self, variant: str, node: Node, parts: Parts) -> None:
        name, value = first(parts, "name"), first(parts, "value")
        public = "default" if variant == "default" else self.reader.text(first(parts, "alias") or name or node)
        exported = self.reader.read(value or name)
        if module := first(parts, "module"):
            exported = ("module", self.reader.text(module)[1:-1])
            exported = ("member", exported, self.reader.text(name)) if name else exported
        elif value is not None and exported is None and (name := select(value, "name")):
            # `export default function name() {}`
            exported = ("name", self.reader.text(name), node.start_byte)
        if alias := first(parts, "alias"):
            self.claim(alias)
        self.export(public, exported)
        self.refer("import", name if module or not value else self.reader.name_node(value), exported, public)

    def export(self, name: str, value: Expression) -> None:
        self.scopes.bindings[EXPORTED + name].append(Binding("import", self.scopes.stack[-1].index, 0, 0, value=value))


def _package_name(specifier: str) -> str:
    """What a module is called when the import does not say: `yaml` for gopkg.in/yaml.v3."""
    return re.split(r"[/-]", re.sub(r"[./]v\d+$|[.-]go$", "", specifier))[-1]
