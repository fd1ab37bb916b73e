"""The results of a question, and the fragments that show them."""

from collections.abc import Iterable, Iterator
from typing import Any

from jevkit.graph.edges import DISPATCH, RESOLVED, VARIABLE, Edge
from jevkit.graph.project import File, Project, Symbol
from jevkit.graph.walks import Node
from jevkit.records import Record, fragment
from jevkit.tree.kinds import is_test as is_test_path
from jevkit.tree.roots import Paths
from jevkit.tree.text import split_lines

# A definition up to this size is given whole; of a larger one, the lines that matter.
_WHOLE_BYTES = 6000
_NEARBY_LINES = 3
_VIA = {DISPATCH: "dispatch", VARIABLE: "variable"}
_COMMENT_STARTS = ("#", "//", "/*", "*", "--")


class Result:
    """A definition, or the top level of a file, and how it relates to what was asked about."""

    def __init__(self, node: Node, relation: str, of: tuple[Symbol, ...] = (), **fields: Any) -> None:
        self.node = node
        self.file = node.file if isinstance(node, Symbol) else node
        self.relation = relation
        self.of = of
        self.fields = fields
        self.certainty = RESOLVED
        # The edges that start in it, and those that lead to it from a definition in `of`.
        self.sites: list[Edge] = []
        self.arrivals: list[Edge] = []

    @property
    def order(self) -> tuple[object, ...]:
        start = self.node.definition.start if isinstance(self.node, Symbol) else 0
        return self.fields.get("test", False), self.fields.get("depth", 0), self.certainty, self.file.path, start


def is_test(node: Node) -> bool:
    if isinstance(node, File):
        return is_test_path(node.path)
    is_inline = "tests" in node.definition.symbol.split(".") or any(map(node.has, ("Test", "Fact", "Theory")))
    return is_inline or is_test_path(node.file.path)


def site_records(edges: Iterable[Edge]) -> list[Record]:
    """One for each line and role, the sure ones first."""
    best: dict[tuple[int, str], Edge] = {}
    for edge in sorted(edges, key=lambda edge: (edge.certainty, edge.reference.line)):
        best.setdefault((edge.reference.line, _role(edge)), edge)
    return [{"line": line, **certainty_fields(edge.certainty), "role": role} for (line, role), edge in best.items()]


def certainty_fields(certainty: int) -> Record:
    return {"resolved": certainty == RESOLVED} | ({"via": _VIA[certainty]} if certainty in _VIA else {})


def _role(edge: Edge) -> str:
    target = edge.targets[0]
    is_type = edge.reference.role == "use" and (target.is_class or target.kind == "type")
    return "type" if is_type else edge.reference.role


class Fragments:
    def __init__(self, project: Project, paths: Paths) -> None:
        self._project = project
        self._paths = paths
        self._lines: dict[File, list[str]] = {}

    def place(self, node: Node) -> Record:
        if isinstance(node, File):
            return {"path": self._paths.shown(node.path), "line": 1}
        return {
            "symbol": node.label,
            "kind": node.kind,
            "path": self._paths.shown(node.file.path),
            "line": node.definition.line,
        }

    def of(self, result: Result) -> Iterator[Record]:
        node, file = result.node, result.file
        if file not in self._lines:
            self._lines[file] = split_lines(self._project.text(file.path))
        lines, sites = self._lines[file], site_records(result.sites)
        graph = {"relation": result.relation, **self.place(node), **certainty_fields(result.certainty), **result.fields}
        del graph["path"]
        symbol = graph.pop("symbol", None)
        if len(result.of) == 1:
            graph["of"] = self.place(result.of[0])
        elif result.of:
            graph["candidates"] = len(result.of)
        if result.arrivals:
            graph["calls"] = site_records(result.arrivals)
        whole = [_commented(node, lines), min(node.definition.end, len(lines))] if isinstance(node, Symbol) else None
        for start, end in _spans(lines, whole, sorted({site["line"] for site in sites})):
            text = "\n".join(lines[start - 1 : end])
            inside = [site for site in sites if start <= site["line"] <= end]
            yield fragment(
                self._paths.shown(file.path),
                start,
                end,
                text[:_WHOLE_BYTES],
                offset=0 if len(text) > _WHOLE_BYTES else None,
                symbol=symbol,
                whole=whole if whole != [start, end] else None,
                sites=inside or None,
                graph=graph,
            )


def _commented(symbol: Symbol, lines: list[str]) -> int:
    """The first line of a definition with the comments above it."""
    start = min(symbol.definition.start, len(lines))
    while start > 1 and (above := lines[start - 2].lstrip()).startswith(_COMMENT_STARTS):
        if (above[0] == "*" and above[1:2] not in " /") or (above[0] == "#" and symbol.file.rules.overloads):
            break
        start -= 1
    return max(start, 1)


def _spans(lines: list[str], whole: list[int] | None, marked: list[int]) -> Iterator[tuple[int, int]]:
    """All of a definition that is small enough; else runs of the marked lines, or its beginning."""

    def fitting(start: int, end: int) -> int:
        room = _WHOLE_BYTES + 1
        for number in range(start, end + 1):
            if (room := room - len(lines[number - 1]) - 1) < 0:
                return max(start, number - 1)
        return end

    marked = [line for line in marked if line <= len(lines)]
    if whole and whole[0] <= whole[1]:
        holds_all = all(whole[0] <= line <= whole[1] for line in marked)
        if ((end := fitting(*whole)) == whole[1] and holds_all) or not marked:
            yield whole[0], end
            return
    start = 0
    for line, following in zip(marked, [*marked[1:], 0], strict=False):
        start = start or line
        if not following or following - line > _NEARBY_LINES or fitting(start, following) < following:
            yield start, line
            start = 0
