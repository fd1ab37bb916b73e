"""Graph results as the nodes and arrows of a picture."""

from typing import NamedTuple

from jevkit.records import Record
from jevkit.render.escape import visible
from jevkit.render.graph import certainty
from jevkit.render.report import Report

_POINT_AT_SUBJECT = ("caller", "user", "dependent", "override")


class Drawing(NamedTuple):
    # The lines of each node's label, by its id.
    nodes: dict[str, list[str]]
    # From a caller to its callee, with "guess" or "dispatch" for one that is not sure.
    arrows: list[tuple[str, str, str]]
    # What a reader must know about the whole picture.
    remark: str


def drawing(report: Report) -> Drawing:
    ids: dict[tuple[str, ...], str] = {}

    def node(place: Record) -> str:
        label = place.get("symbol", "(top level)"), f"{place['path']}:{place['line']}"
        return ids.setdefault(label, f"n{len(ids)}")

    arrows: dict[tuple[str, str], str] = {}
    for fragment in report.of("fragment"):
        graph = fragment["graph"]
        other = node(graph["of"]) if "of" in graph else None
        own = node(graph | {name: fragment[name] for name in ("symbol", "path") if name in fragment})
        if other:
            edge = (fragment.get("sites") if graph["relation"] == "dependent" else graph.get("calls")) or [graph]
            arrows.setdefault(
                (own, other) if graph["relation"] in _POINT_AT_SUBJECT else (other, own), certainty(edge[0])
            )
    counts = report.summary["counts"]
    is_cut = counts.get("shown") != counts.get("results")
    return Drawing(
        {name: [visible(line, single_line=True) for line in label] for label, name in ids.items()},
        [(*ends, mark) for ends, mark in arrows.items()],
        f"{counts['shown']} of {counts['results']} results; --all draws them all" if is_cut else "",
    )
