"""Text for a terminal or an agent."""

import re
from importlib import import_module

from jevkit.records import Record
from jevkit.render.answer import numbered_lines, write_answer
from jevkit.render.escape import visible
from jevkit.render.report import Report

_HEADING, _NUMBER, _QUIET = "1;35", "32", "2"


class TextStyle:
    def __init__(self, colour: bool) -> None:
        self._colour = colour

    def _paint(self, code: str, text: str) -> str:
        text = visible(text, single_line=True)
        return f"\x1b[{code}m{text}\x1b[0m" if self._colour else text

    def excerpt(self, heading: str, notes: str, fragment: Record) -> str:
        lines = [f"{self._paint(_HEADING, heading)} {self._paint(_QUIET, f'({notes})')}"]
        lines += [
            f"{self._paint(_NUMBER, number)} {visible(line)}" if line else self._paint(_NUMBER, number.rstrip())
            for number, line in numbered_lines(fragment)
        ]
        if patch := fragment.get("patch"):
            lines += [f"  | {visible(line)}" for line in patch.rstrip("\n").split("\n")]
        return "\n".join(lines) + "\n\n"

    def place(self, heading: str) -> str:
        return visible(heading, single_line=True) + "\n"

    def remark(self, text: str) -> str:
        return self._paint(_QUIET, text) + "\n"

    def size(self, written: str) -> int:
        return len((re.sub(r"\x1b\[[\d;]*m", "", written) if self._colour else written).encode())


def special_layout(report: Report) -> str | None:
    """The module that lays out these records, when they are not plain fragments."""
    if report.of("verdict"):
        return "verdicts"
    if report.of("decision"):
        return "decisions"
    fragments = report.of("fragment")
    if fragments and all("github" in fragment for fragment in fragments):
        return "issues"
    if fragments and all(
        "score" not in fragment and ("graph" in fragment or "sites" in fragment) for fragment in fragments
    ):
        return "graph"
    return None


def file_lines(report: Report) -> list[str]:
    return [
        record["path"] if record["kind"] == "file" else f"{record.get('path')} (skipped: {record.get('reason')})"
        for record in report.records
        if record["kind"] in ("file", "skip")
    ]


def render(report: Report) -> str:
    if layout := special_layout(report):
        return "".join(line + "\n" for line in import_module(f"jevkit.render.{layout}").text_lines(report))
    style = TextStyle(report.colour)
    return "".join(map(style.place, file_lines(report))) + write_answer(report, style)
