"""A file's query matches, in the order of the text."""

import os
import re
from functools import cache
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

    if noise := DIALECTS.get(language, Dialect()).noise:
        source = re.sub(noise, lambda found: re.sub(rb".", b" ", found[0]), source, flags=re.MULTILINE)
    parser, cursor = Parser(grammar(language)), QueryCursor(_query(language))
    found: list[Match] = []
    roles: dict[int, tuple[str, str, str, int]] = {}
    trees = [(parsed if parsed and not noise else parser.parse(source), 0)]
    for tree, depth in trees:
        for pattern, parts in cursor.matches(tree.root_node):
            if pattern not in roles:
                capture = next((name for name in parts if name not in _PARTS and name[0] != "_"), None)
                if capture is None:
                    continue
                role, _, variant = capture.partition(".")
                roles[pattern] = capture, role, variant, pattern - 10**6 * (role == "scope")
            capture, role, variant, rank = roles[pattern]
            for node in parts.get(capture, ()):
                start, end = node.byte_range
                if role != "reparse":
                    found.append(
                        (start, -end, rank - 1000 * len(parts) * (role == "variable"), role, variant, node, parts)
                    )
                elif depth < _DEEPEST_REPARSE:
                    parser.included_ranges = [_tokens(node)]
                    trees.append((parser.parse(source), depth + 1))
    found.sort(key=lambda match: match[:3])
    return found


def _tokens(node: Node) -> Range:
    """Braces around a macro's tokens are not a scope: what is defined between them belongs outside."""
    from tree_sitter import Range

    if node.child_count < 3 or node.children[0].type != "{":
        return node.range
    opening, closing = node.children[0], node.children[-1]
    return Range(opening.end_point, closing.start_point, opening.end_byte, closing.start_byte)
