"""Verdicts as text and as Markdown. Every verdict is shown; the budget limits only the lines that are quoted."""

from collections import Counter
from collections.abc import Iterator

from jevkit.records import Record
from jevkit.render.answer import numbered_lines
from jevkit.render.escape import fenced, markdown_text, visible
from jevkit.render.plural import counted
from jevkit.render.report import Report

_COLOURS = {"supported": "32", "contradicted": "1;31", "mixed": "1;33", "unresolved": "33"}
_MOST_LINES = 8
_LONGEST_LINE = 240


def text_lines(report: Report) -> list[str]:
    lines = []
    for verdict, quoted in _with_quotations(report):
        label = visible(verdict["verdict"], single_line=True)
        label = f"\x1b[{_COLOURS.get(label, '0')}m{label}\x1b[0m" if report.colour else label
        lines.append(f"{label} {visible(_heading(verdict), single_line=True)}")
        lines += [f"  {visible(remark, single_line=True)}" for remark in _remarks(verdict)]
        lines += [f"  | {visible(line)}" for line in quoted]
        lines.append("")
    return [*lines, visible(_totals(report), single_line=True)]


def markdown_lines(report: Report) -> list[str]:
    lines = []
    for verdict, quoted in _with_quotations(report):
        lines += [f"**{markdown_text(verdict['verdict'])}** {markdown_text(_heading(verdict))}", ""]
        lines += [f"- {markdown_text(remark)}" for remark in _remarks(verdict)]
        lines += ["", fenced("\n".join(quoted)), ""] if quoted else [""]
    return [*lines, markdown_text(_totals(report))]


def _with_quotations(report: Report) -> list[tuple[Record, list[str]]]:
    """The claims that are not supported have the first call on the budget."""
    verdicts = report.of("verdict")
    room = report.budget_bytes - sum(len(_heading(each)) + len("".join(_remarks(each))) + 30 for each in verdicts)
    quotations: dict[int, list[str]] = {}
    for verdict in sorted(verdicts, key=lambda each: each["verdict"] == "supported"):
        quoted = list(_quoted(verdict))
        if (size := sum(len(line.encode(errors="replace")) + 5 for line in quoted)) <= room:
            quotations[id(verdict)], room = quoted, room - size
    return [(verdict, quotations.get(id(verdict), [])) for verdict in verdicts]


def _heading(verdict: Record) -> str:
    request = f" of request {verdict['request']}" if verdict.get("request", 1) > 1 else ""
    return f"{verdict['id']}{request}{' (suppressed)' * bool(verdict.get('suppressed'))}: {verdict.get('text', '')}"


def _remarks(verdict: Record) -> Iterator[str]:
    how = "proof: " if verdict.get("by") == "proof" else ""
    reason = str(verdict.get("reason", ""))
    yield how + reason
    for cited in verdict.get("citations", ()):
        if cited["detail"] not in reason:
            yield f"{cited.get('source') or cited['id']} is {cited['state'].replace('_', ' ')}: {cited['detail']}"


def _quoted(verdict: Record) -> Iterator[str]:
    left = _MOST_LINES
    for place in verdict.get("lines", ()):
        if left <= 0:
            return
        if "path" in place:
            yield visible(place["path"] + (f" at {place['at']}" if "at" in place else ""), single_line=True)
            rows = [f"{number}{line}" for number, line in numbered_lines(place)]
        else:
            yield visible(f"{place.get('evidence', 'text')} (unverified)", single_line=True)
            rows = place["text"].split("\n")
        yield from (row if len(row) <= _LONGEST_LINE else row[:_LONGEST_LINE] + "…" for row in rows[:left])
        if len(rows) > left:
            yield f"… {len(rows) - left} more lines"
        left -= len(rows)


def _totals(report: Report) -> str:
    counts, summary = Counter(verdict["verdict"] for verdict in report.of("verdict")), report.summary
    totals = ", ".join(f"{count} {label}" for label, count in counts.most_common())
    sentence = f"{counted(counts.total(), 'claim')}: {totals}."
    if (unchecked := summary["counts"].get("unchecked")) is not None:
        sentence += f" {counted(unchecked, 'sentence')} left unchecked."
    return sentence + ("" if summary["complete"] else f" PARTIAL ({', '.join(map(str, summary['stops']))}).")
