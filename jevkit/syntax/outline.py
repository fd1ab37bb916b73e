"""Where a file's definitions begin and end: all that chunking needs, found without compiling a query."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from jevkit.syntax.embedded import code_of
from jevkit.syntax.languages import CORE, has_grammar, parse

if TYPE_CHECKING:
    from tree_sitter import Node

_CORE = frozenset(language.name for language in CORE)
# Real code nests less; data literals nest more and define nothing.
_DEEPEST = 8
# A function of this size is looked into for inner functions, since it will have to be cut somewhere.
_LARGE_FUNCTION_BYTES = 1800
_LONGEST_NAME = 120

# Grammars mostly agree on node names, so one table serves them all.
_FUNCTIONS = """function_definition function_declaration generator_function_declaration function_item method_definition
    method_declaration constructor_declaration compact_constructor_declaration destructor_declaration method
    singleton_method init_declaration subscript_declaration secondary_constructor function_signature
    function_signature_item protocol_function_declaration abstract_method_signature preproc_function_def
    macro_definition test_declaration local_function_statement operator_declaration function bind signature"""
_TYPES = """class_definition class_declaration abstract_class_declaration interface_declaration enum_declaration
    record_declaration struct_declaration annotation_type_declaration trait_declaration protocol_declaration
    object_declaration object_definition trait_definition enum_definition given_definition package_object class module
    struct_item enum_item union_item trait_item impl_item mod_item class_specifier struct_specifier enum_specifier
    union_specifier instance"""
_VALUES = """type_alias_declaration type_alias typealias_declaration type_definition type_item type_spec
    alias_declaration delegate_declaration concept_definition data_type newtype type_synomym type_synonym const_item
    static_item const_spec var_spec preproc_def val_definition var_definition property_declaration variable_declarator
    variable_declaration variable_assignment assignment assignment_statement assignment_expression
    public_field_definition field_definition pair const_element init_declarator"""
_LEADS = """comment line_comment block_comment multiline_comment haddock pragma decorator attribute_item
    template_parameter_list documentation_comment"""
_CLOSED = """string string_literal template_string list dictionary tuple set array initializer_list literal_value
    import_statement import_from_statement import_declaration use_declaration argument_list parameters
    formal_parameters parameter_list"""
_FUNCTION, _TYPE, _VALUE, _LEAD, _SKIP = range(5)
_ROLES = {
    node_type: role
    for role, node_types in enumerate((_FUNCTIONS, _TYPES, _VALUES, _LEADS, _CLOSED))
    for node_type in node_types.split()
}
_FUNCTION_VALUES = {"arrow_function", "function_expression", "generator_function", "function_definition", "class"}
_NAME_FIELDS = ("name", "declarator", "left", "key", "property", "pattern")
_NAME_NODES = {"identifier", "type_identifier", "variable_declaration", "string", "name"}
_ELIXIR_ROLES = dict.fromkeys(b"def defp defmacro defmacrop defguard defdelegate".split(), _FUNCTION)
_ELIXIR_ROLES |= dict.fromkeys(b"defmodule defprotocol defimpl".split(), _TYPE)
# Where one function is written as several clauses.
_CLAUSE_LANGUAGES = ("haskell", "elixir")
_NAME = re.compile(r"[\w$~][\w$.:'?!-]*")


class Definition(NamedTuple):
    name: str
    # Qualified by the definitions around it.
    symbol: str
    # Lines count from 1, and start at the leading comments and decorators.
    start: int
    end: int
    children: list[Definition]
    # False for a constant or an alias, which is too little to show as the place of a line.
    is_scope: bool = True


def outline(text: str, language: str) -> list[Definition]:
    """The outermost definitions in order, each with those inside it."""
    if language == "markdown":
        return _sections(text)
    text, language = code_of(text, language)
    if language not in _CORE:
        return _nested(text, language)
    source = text.encode(errors="replace")
    tree = parse(source, language)
    return _Outliner(source, language).within(tree.root_node, "", 0, False) if tree else []


def enclosing(definitions: Sequence[Definition], line: int) -> Definition | None:
    """The innermost function or type around a line; failing that, the outermost constant."""
    index = bisect_right(definitions, line, key=lambda definition: definition.start) - 1
    if index < 0 or definitions[index].end < line:
        return None
    inner = enclosing(definitions[index].children, line)
    return inner if inner and inner.is_scope else definitions[index]


def descendants(definitions: Sequence[Definition]) -> Iterator[Definition]:
    for definition in definitions:
        yield definition
        yield from descendants(definition.children)


def _nested(text: str, language: str) -> list[Definition]:
    """Outside the core, node names vary too much for one table: the graph's query or the notation says what defines."""
    from jevkit.syntax.facts import extract
    from jevkit.syntax.lexed import comments_above, lexed_spans

    found = extract(text, language).definitions if has_grammar(language) else lexed_spans(text, language)
    lines = text.split("\n") if found else []
    around = [Definition("", "", 0, len(lines), [])]
    for each in found:
        while around[-1].end < each.end or (len(around) > 1 and around[-1].end <= each.start):
            around.pop()
        outer, name = around[-1], each.name[:_LONGEST_NAME]
        if name and len(around) <= _DEEPEST:
            earliest = outer.children[-1].end if outer.children else outer.start
            start = comments_above(lines, each.start, earliest + 1)
            symbol, is_scope = (
                f"{outer.symbol}.{name}" if outer.symbol else name,
                each.kind not in ("variable", "field"),
            )
            outer.children.append(definition := Definition(name, symbol, start, each.end, [], is_scope))
            around.append(definition)
    return around[0].children


def _last_line(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column else max(row, node.start_point[0] + 1)


class _Outliner:
    def __init__(self, source: bytes, language: str) -> None:
        self._source = source
        self._language = language
        # The latest unbroken run of comment and decorator lines.
        self._lead_start = self._lead_end = -1

    def within(self, parent: Node, prefix: str, depth: int, in_function: bool) -> list[Definition]:
        found: list[Definition] = []
        is_elixir = self._language == "elixir"
        for node in parent.named_children:
            role = self._elixir_role(node) if is_elixir else _ROLES.get(node.type)
            if role == _LEAD:
                self._note_lead(node)
            elif role == _SKIP:
                continue
            elif role is not None and (definition := self._define(node, role, prefix, depth, in_function)):
                self._add(found, definition)
            elif depth < _DEEPEST and self._may_hold_definitions(node, depth, in_function):
                for definition in self.within(node, prefix, depth + 1, in_function):
                    self._add(found, definition)
        return found

    def _may_hold_definitions(self, node: Node, depth: int, in_function: bool) -> bool:
        if in_function:
            return node.end_byte - node.start_byte > 200
        return depth < 2 or node.end_point[0] > node.start_point[0]

    def _add(self, found: list[Definition], definition: Definition) -> None:
        if found and found[-1].name == definition.name and self._language in _CLAUSE_LANGUAGES:
            found[-1] = found[-1]._replace(end=definition.end)
        else:
            found.append(definition)

    def _note_lead(self, node: Node) -> None:
        row, column = node.start_point
        before = self._source[node.start_byte - column : node.start_byte].strip() if column < 200 else b"code"
        if before in (b"", b"template"):
            if row > self._lead_end:
                self._lead_start = row + 1
            self._lead_end = _last_line(node)

    def _define(self, node: Node, role: int, prefix: str, depth: int, in_function: bool) -> Definition | None:
        if role == _VALUE and self._holds_function(node):
            role = _FUNCTION
        elif (role == _VALUE and (in_function or node.type == "pair")) or (
            node.type.endswith("_specifier") and not node.child_by_field_name("body")
        ):
            return None
        if not (written := self._name(node)):
            return None
        symbol = prefix + written
        start = node.start_point[0] + 1
        if self._lead_start <= start <= self._lead_end + 1:
            start = self._lead_start
        children = []
        is_large = node.end_byte - node.start_byte > _LARGE_FUNCTION_BYTES
        if depth < _DEEPEST and (role == _TYPE or is_large):
            children = self.within(node, symbol + ".", depth + 1, role == _FUNCTION or self._is_code(node, role))
        return Definition(written.rpartition(".")[2], symbol, start, _last_line(node), children, role != _VALUE)

    def _is_code(self, node: Node, role: int) -> bool:
        # Zig's types are values, and their members are no locals.
        return role == _VALUE and self._language != "zig"

    def _holds_function(self, node: Node) -> bool:
        value = node.named_child(node.named_child_count - 1) if node.named_child_count else None
        if value and value.type == "expression_list":
            value = value.named_child(0)
        return bool(value and value.type in _FUNCTION_VALUES)

    def _name(self, node: Node) -> str:
        named = self._name_node(node)
        if not named:
            return ""
        text = self._source[named.start_byte : min(named.end_byte, named.start_byte + _LONGEST_NAME)]
        written = text.decode(errors="ignore")
        if named.type == "string":
            return written.strip("\"'`").partition("\n")[0]
        if not (match := _NAME.match(written.removeprefix("#"))):
            return ""
        name = match[0].replace("::", ".").replace(":", ".").replace(".prototype.", ".").strip(".")
        if receiver := node.child_by_field_name("receiver") if self._language == "go" else None:
            owner = re.search(rb"(\w+)(?:\[.*\])?\s*\)$", self._source[receiver.start_byte : receiver.end_byte])
            return f"{owner[1].decode()}.{name}" if owner else name
        return name

    def _name_node(self, node: Node) -> Node | None:
        if self._language == "elixir":
            return node.named_child(1) if node.named_child_count > 1 else None
        if node.type == "impl_item":
            return node.child_by_field_name("type")
        if node.type in ("secondary_constructor", "init_declaration", "subscript_declaration"):
            return next((child for child in node.children if not child.is_named), None)
        for field in _NAME_FIELDS:
            if named := node.child_by_field_name(field):
                while named.type.endswith("_declarator") and named.named_child_count:
                    named = named.child_by_field_name("declarator") or named.named_children[0]
                return named
        if self._language == "lua":
            return node.named_child(0) if node.type == "assignment_statement" else None
        if self._language in ("kotlin", "zig", "php") and not (self._language == "zig" and node.type in _ZIG_ANONYMOUS):
            return next((child for child in node.named_children if child.type in _NAME_NODES), None)
        return None

    def _elixir_role(self, node: Node) -> int | None:
        opening = self._source[node.start_byte : node.start_byte + 12]
        if node.type == "comment" or opening.startswith((b"@doc", b"@spec", b"@impl", b"@deprecated")):
            return _LEAD
        return _ELIXIR_ROLES.get(opening.partition(b" ")[0]) if node.type == "call" else None


_ZIG_ANONYMOUS = ("struct_declaration", "enum_declaration")


def _sections(text: str) -> list[Definition]:
    """Markdown: each heading reaches to the next, whatever their levels."""
    headings: list[tuple[int, str]] = []
    lines = text.removesuffix("\n").split("\n")
    fence = ""
    for number, line in enumerate(lines, 1):
        if (marker := line.lstrip()[:3]) in ("```", "~~~"):
            fence = "" if marker == fence else fence or marker
        elif fence:
            continue
        elif match := re.match(r"#{1,6} +(\S.*)", line):
            headings.append((number, match[1].rstrip("# ")))
        elif marker in ("===", "---") and not line.strip("=- ") and _stands_alone(lines, number - 2):
            headings.append((number - 1, lines[number - 2].strip()))
    ends = [start - 1 for start, _ in headings[1:]] + [len(lines)]
    return [
        Definition(title[:_LONGEST_NAME], title[:_LONGEST_NAME], start, end, [])
        for (start, title), end in zip(headings, ends, strict=False)
    ]


def _stands_alone(lines: list[str], index: int) -> bool:
    return index >= 0 and lines[index][:1].isalnum() and (index == 0 or not lines[index - 1].strip())
