"""A file's query matches, in the order of the text."""

import os
import re
from collections.abc import Iterator
from functools import cache
from operator import itemgetter
from typing import TYPE_CHECKING

from jevkit.syntax.facts.dialects import DIALECTS, Dialect, shapes
from jevkit.syntax.languages import grammar

if TYPE_CHECKING:
    from tree_sitter import Node, Query, Range, Tree

QUERIES = os.path.join(os.path.dirname(os.path.dirname(__file__)), "queries")

type Parts = dict[str, list[Node]]
# Start, minus the end, the pattern's rank, the role, its variant, the node and its parts. Sorted, outer comes first.
type Match = tuple[int, int, int, str, str, Node, Parts]

_PARTS = frozenset(("name", "type", "value", "owner", "object", "arguments", "module", "path", "alias"))
_REFERRING_SHAPES = {
    "mention": ("name",),
    "access": ("member", "path", "arrow", "qualified", "reference", "conditional"),
    "application": ("call", "invoke", "new", "macro"),
}
_DEEPEST_REPARSE = 6
_FIRST, _FULLER = 10**6, 1000


def query_path(language: str) -> str:
    return os.path.join(QUERIES, f"{language}.scm")


def _query_text(language: str) -> str:
    with open(query_path(language), encoding="utf-8") as file:
        text = file.read()
    inherited = re.match(r"; inherits: (.*)", text)
    return "".join(map(_query_text, inherited[1].split() if inherited else ())) + text


@cache
def _query(language: str) -> Query:
    from tree_sitter import Query

    rules = grammar(language)
    assert rules is not None
    text, table = _query_text(language), shapes(DIALECTS.get(language, Dialect()).table)
    for role, wanted in _REFERRING_SHAPES.items():
        kinds = [kind for kind, (shape, _) in table.items() if shape in wanted and rules.id_for_node_kind(kind, True)]
        text += "".join(f"({kind}) @{role}\n" for kind in kinds)
    return Query(rules, text)


def find_matches(source: bytes, language: str, parsed: Tree | None = None) -> list[Match]:
    from tree_sitter import Parser, QueryCursor

    cleaned, aside = DIALECTS.get(language, Dialect()).clean(source)
    parser, cursor = Parser(grammar(language)), QueryCursor(_query(language))
    trees = [(parsed if parsed and cleaned == source else parser.parse(cleaned), 0)]
    for part in _ranges(source, aside):
        parser.included_ranges = [part]
        trees.append((parser.parse(source), 1))
    found: list[Match] = []
    roles: dict[int, tuple[str, str, str]] = {}
    for tree, depth in trees:
        for pattern, parts in cursor.matches(tree.root_node):
            if pattern not in roles:
                if not (capture := next((name for name in parts if name not in _PARTS and name[0] != "_"), "")):
                    continue
                roles[pattern] = capture, *capture.partition(".")[::2]
            capture, role, variant = roles[pattern]
            # On one node, a scope opens first, and a variable with more parts goes before one with fewer.
            rank = -_FIRST if role == "scope" else pattern - _FULLER * len(parts) if role == "variable" else pattern
            for node in parts.get(capture, ()):
                if role != "reparse":
                    found.append((node.start_byte, -node.end_byte, rank, role, variant, node, parts))
                elif depth < _DEEPEST_REPARSE:
                    parser.included_ranges = [_tokens(node)]
                    trees.append((parser.parse(cleaned), depth + 1))
    found.sort(key=itemgetter(0, 1, 2))
    return found


def _ranges(source: bytes, spans: list[tuple[int, int]]) -> Iterator[Range]:
    from tree_sitter import Range

    row = counted = 0
    for start, end in sorted(spans):
        row, counted = row + source.count(b"\n", counted, start), start
        yield Range((row, 0), (row + source.count(b"\n", start, end), 0), start, end)


def _tokens(node: Node) -> Range:
    """Braces around a macro's tokens are not a scope: what is defined between them belongs outside."""
    from tree_sitter import Range

    if node.child_count < 3 or node.children[0].type != "{":
        return node.range
    opening, closing = node.children[0], node.children[-1]
    return Range(opening.end_point, closing.start_point, opening.end_byte, closing.start_byte)
