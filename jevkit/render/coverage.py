"""The line that ends an answer: how far to trust it, what was covered, and what ranked it."""

import re
from collections.abc import Iterator

from jevkit.records import NOTHING_FOUND
from jevkit.render.plural import counted
from jevkit.render.report import Report

_JUDGES = {"lexical": "words", "semantic": "words and meaning", "jev": "Jev"}
_ABSENT_CHARACTERS = 60
# In a smaller answer, the reasons for a miss would crowd out the code.
_ROOM_FOR_REASONS = 600


def coverage_line(report: Report, has_fragments: bool) -> str:
    summary = report.summary
    counts, details = summary["counts"], summary.get("details", {})
    sentences = [warning] if (warning := _warning(report, has_fragments)) else []
    gives_reasons = report.budget_bytes >= _ROOM_FOR_REASONS
    if gives_reasons and (absent := _absent_words(details.get("absent"), only_names=not warning)):
        words = ", ".join(absent)[:_ABSENT_CHARACTERS]
        sentences.append(f"No searched file has the word{'s' * (len(absent) > 1)} {words}.")
    sentences.append(f"Coverage: {', '.join(_facts(report, gives_reasons and bool(warning)))}.")
    if judge := _JUDGES.get(str(details.get("judge"))):
        cost = f" for about ${counts['cost']:.4f}" if counts.get("cost") else ""
        sentences.append(f"Ranked by {judge}{cost}" + (f": {details['why']}." if details.get("why") else "."))
    return " ".join(sentences)


def _warning(report: Report, has_fragments: bool) -> str:
    summary, is_gate = report.summary, report.fail_above is not None
    details = summary.get("details", {})
    if summary["status"] == NOTHING_FOUND and not is_gate:
        return "Jev judged nothing relevant." if has_fragments else "Nothing found."
    if details.get("match") == "weak" and details.get("judge") != "jev":
        return "Weak match: try the code's own words, or --terms."
    return "No fragments." if summary["counts"].get("fragments") == 0 and not is_gate else ""


def _absent_words(absent: object, only_names: bool) -> list[str]:
    """Under a good answer only a missing name is news, since the hits merely resemble it."""
    words = map(str, absent) if isinstance(absent, list) else ()
    return [word for word in words if not only_names or re.search("_|[a-z][A-Z]", word)]


def _facts(report: Report, with_reasons: bool) -> Iterator[str]:
    summary = report.summary
    counts, excluded = summary["counts"], summary.get("excluded", {})
    if "files" in counts:
        files = counted(counts["files"], "file")
        reasons = f": {', '.join(sorted(excluded))}" * with_reasons
        yield f"{files} ({total:,} excluded{reasons})" if (total := sum(excluded.values())) else files
    if "judged" in counts:
        yield f"{counts['judged']:,.0f} of {counts['judged'] + counts.get('unjudged', 0):,.0f} fragments judged"
    yield "complete" if summary["complete"] else f"PARTIAL ({', '.join(map(str, summary['stops']))})"
