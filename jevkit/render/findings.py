"""Findings, search results and verdicts in the one shape that the CI reports share, with secrets masked."""

import os
from collections.abc import Iterator
from typing import Literal, NamedTuple

from jevkit.records import FAILED, Record
from jevkit.render.baseline import fingerprint, rule_of
from jevkit.render.escape import visible
from jevkit.render.gate import is_finding, threshold_of
from jevkit.render.report import Report
from jevkit.tree.roots import Paths, find_root
from jevkit.tree.secrets import mask, mask_fragments

# A result that no threshold applies to, such as a search's, is only listed.
type State = Literal["failed", "suppressed", "passed", "listed"]

_SEVERITIES = ("error", "warning", "note")
_VERDICTS = {
    "supported": "The evidence supports a claim",
    "contradicted": "The evidence contradicts a claim",
    "mixed": "The evidence both supports and contradicts a claim",
    "unresolved": "The evidence does not settle a claim",
}


class Place(NamedTuple):
    # From the root, as CI servers want it. Empty for text that is in no file.
    path: str
    start: int
    end: int
    text: str
    # The lines within them that matter.
    marks: tuple[int, ...] = ()
    patch: str = ""
    url: str = ""
    # Why the work tree lacks these lines, such as "deleted".
    remark: str = ""

    @property
    def focus(self) -> tuple[int, int]:
        return (min(self.marks), max(self.marks)) if self.marks else (self.start, self.end)

    @property
    def label(self) -> str:
        first, last = self.focus
        lines = f"{self.path}:{first}" + (f"-{last}" if last > first else "") if self.path else ""
        return visible((self.url or lines) + (f" ({self.remark})" if self.remark else ""), single_line=True)


class Result(NamedTuple):
    state: State
    level: str
    rule: str
    question: str
    # What it is about: a symbol, or a claim's id.
    subject: str
    message: str
    places: list[Place]
    fingerprint: str
    # The record's own facts: its score and judge, or its verdict.
    facts: Record

    @property
    def excerpt(self) -> str:
        shown = (f"{place.label}\n{visible(place.patch or place.text)}".strip("\n") for place in self.places)
        return "\n\n".join(shown)


def results(report: Report) -> list[Result]:
    """Verdicts first, then fragments, each in the report's order."""
    paths = Paths(find_root(".", report.base), report.base)
    query = query_of(report)
    fragments = report.of("fragment")
    masked = zip(fragments, mask_fragments(fragments, report.base), strict=True)
    return [
        *_verdict_results(report.of("verdict"), paths),
        *(_fragment_result(record, shown, query, report.fail_above, paths) for record, shown in masked),
    ]


def query_of(report: Report) -> str:
    """jev-search states its query in the summary, since its other records are all results."""
    queries = [record["text"] for record in report.of("query")]
    return clean("; ".join(queries) or report.summary.get("details", {}).get("query", ""))


def trouble(report: Report) -> str:
    """Why the report cannot be taken as whole, or "" if it can."""
    if report.summary["complete"] and report.summary["status"] != FAILED:
        return ""
    stops = ", ".join(map(str, report.summary["stops"])) or "error"
    return clean(f"The run is not complete ({stops}), so findings may be missing.")


def notices(report: Report) -> list[str]:
    return [clean(notice) for notice in report.summary.get("notices", ())]


def clean(text: object) -> str:
    """Text that is safe to publish."""
    return visible(mask(str(text)))


def _state(record: Record, fail_above: float | None) -> State:
    if is_finding(record, fail_above):
        return "suppressed" if record.get("suppressed") else "failed"
    return "listed" if record["kind"] == "fragment" and threshold_of(record, fail_above) is None else "passed"


def _place(lines: Record, paths: Paths) -> Place:
    is_file = lines.get("path", "-") != "-" and "url" not in lines
    start: int = max(1, lines["start"])
    end: int = max(start, lines.get("end", 1))
    marks = lines.get("marks") or [site["line"] for site in lines.get("sites", ())]
    return Place(
        os.path.relpath(os.path.join(paths.base, lines["path"]), paths.root) if is_file else "",
        start,
        end,
        lines["text"],
        tuple(line for line in marks if start <= line <= end),
        lines.get("patch", ""),
        clean(lines.get("url", "")),
        "deleted" if lines.get("change") == "deleted" else clean(f"at {lines['at']}") if "at" in lines else "",
    )


def _fragment_result(record: Record, shown: Record, query: str, fail_above: float | None, paths: Paths) -> Result:
    rule, state, threshold = record.get("rule", {}), _state(record, fail_above), threshold_of(record, fail_above)
    question = clean(rule["question"]) if "question" in rule else query
    subject = visible(shown.get("symbol", ""), single_line=True)
    remarks = [f"in {subject}"] if subject else []
    if "score" in record:
        measure = "probability" if record.get("judge") == "jev" else f"{clean(record.get('judge', 'local'))} score"
        remarks.append(f"{measure} {record['score']:.3g}" + ("" if threshold is None else f", threshold {threshold:g}"))
    place = _place(shown, paths)
    message = f"{question} ({'; '.join(remarks)})" if question and remarks else question or "; ".join(remarks)
    severity = rule["severity"] if rule.get("severity") in _SEVERITIES else "error"
    facts = {"score": record.get("score"), "judge": record.get("judge"), "threshold": threshold}
    return Result(
        state,
        severity if state in ("failed", "suppressed") else "note",
        clean(rule_of(record)),
        question or "Matching code",
        subject,
        message or place.label or "Matching code",
        [place],
        fingerprint(record),
        {name: value for name, value in facts.items() if value is not None},
    )


def _verdict_results(verdicts: list[Record], paths: Paths) -> Iterator[Result]:
    has_many_requests = len({verdict.get("request") for verdict in verdicts}) > 1
    quoted = [{"path": "-", "start": 1} | lines for verdict in verdicts for lines in verdict.get("lines", ())]
    masked = iter(mask_fragments(quoted, paths.base))
    for verdict in verdicts:
        places = [_place(next(masked), paths) for _ in verdict.get("lines", ())]
        if origin := verdict.get("origin"):
            places.append(_place({"path": origin["path"], "start": origin["line"], "text": ""}, paths))
        state, outcome = _state(verdict, None), clean(verdict["verdict"])
        claim, reason = clean(verdict.get("text", verdict["id"])), clean(verdict.get("reason", ""))
        citations = [clean(f"Evidence {cited['id']}: {cited['detail']}") for cited in verdict.get("citations", ())]
        subject = f"{verdict.get('request', 1)}/{verdict['id']}" if has_many_requests else verdict["id"]
        yield Result(
            state,
            "error" if state != "passed" else "note" if outcome == "supported" else "warning",
            clean(rule_of(verdict)),
            _VERDICTS.get(outcome, outcome),
            visible(mask(subject), single_line=True),
            "\n".join(filter(None, [f"{outcome.capitalize()}: {claim}", reason, *citations])),
            places,
            fingerprint(verdict),
            {"verdict": outcome, "claim": claim, "by": clean(verdict.get("by", "none")), "reason": reason}
            | ({"citations": citations} if citations else {}),
        )


def worth_reporting(result: Result) -> bool:
    """All but clean passes. A claim that passes although it is unresolved is still a warning."""
    return result.state != "passed" or result.level != "note"
