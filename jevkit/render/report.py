"""What a renderer is given, and the table of renderers."""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import NamedTuple

from jevkit.records import Record

# Each is a module here with `render(report: Report) -> str`.
FORMATS = ("text", "markdown", "json", "jsonl", "vimgrep", "sarif", "github", "junit", "html")


class Report(NamedTuple):
    # In the order to show, without the summary.
    records: list[Record]
    summary: Record
    budget_bytes: int
    colour: bool = False
    # The folder that paths start from.
    base: str = "."
    # With --fail-above: the score over which a fragment is a finding, unless its rule has a threshold of its own.
    fail_above: float | None = None
    # Stores fragments as an evidence pack and returns its id; called when an answer leaves some of them out.
    save_pack: Callable[[Sequence[Record]], str | None] | None = None

    def of(self, kind: str) -> list[Record]:
        return [record for record in self.records if record["kind"] == kind]


def render(report: Report, format_name: str) -> str:
    renderer: Callable[[Report], str] = import_module(f"jevkit.render.{format_name}").render
    return renderer(report)


def select(
    records: Iterable[Record], top: int | None = None, min_score: float | None = None, keep_order: bool = False
) -> list[Record]:
    """Other records first, then the fragments without duplicates, best first. Ties keep their order."""
    others: list[Record] = []
    best: dict[object, Record] = {}
    for record in records:
        if record["kind"] != "fragment":
            if record["kind"] != "query" or record not in others:
                others.append(record)
        elif min_score is None or record.get("score", min_score) >= min_score:
            key = (*map(record.get, ("path", "start", "offset", "text", "patch")), str(record.get("rule")))
            if key not in best or _standing(record) < _standing(best[key]):
                best[key] = record
    fragments = list(best.values())
    return others + (fragments if keep_order else sorted(fragments, key=_standing))[:top]


def _standing(fragment: Record) -> tuple[bool, float, int]:
    # Jev's probabilities and local scores do not compare, and Jev's are the better evidence.
    return fragment.get("judge") != "jev", -fragment.get("score", float("-inf")), fragment.get("order", 0)
