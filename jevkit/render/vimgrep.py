"""path:line:column:text, for an editor's list of places."""

from collections.abc import Iterator

from jevkit.records import Record
from jevkit.render.escape import visible
from jevkit.render.gate import is_finding
from jevkit.render.report import Report

_LONGEST_TEXT = 300


def render(report: Report) -> str:
    fragments = report.of("fragment")
    if report.fail_above is not None:
        fragments = [found for found in fragments if is_finding(found, report.fail_above)]
    lines = [line for fragment in fragments for line in _places(fragment)]
    return "".join(visible(line, single_line=True) + "\n" for line in lines)


def _places(fragment: Record) -> Iterator[str]:
    lines = dict(enumerate(fragment["text"].split("\n"), fragment["start"]))
    name = fragment.get("symbol", "").rpartition(".")[2]
    defining = next((number for number, line in lines.items() if name and name in line), fragment["start"])
    for number in [site["line"] for site in fragment.get("sites", ())] or fragment.get("marks") or [defining]:
        line = lines.get(number, "")
        column = fragment.get("offset", 0) + len(line) - len(line.lstrip()) + 1
        # A finding names its rule and quotes nothing, since a gate's output lands in CI logs.
        text = fragment["rule"].get("question", "") if "rule" in fragment else line.strip()[:_LONGEST_TEXT]
        yield f"{fragment['path']}:{number}:{column}:{'(suppressed) ' * bool(fragment.get('suppressed'))}{text}"
