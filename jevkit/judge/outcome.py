"""What the answers and the failures of a run add up to."""

from collections import Counter
from typing import NamedTuple

from jevkit.records import NOTHING_FOUND, Record, Summary

RELEVANT = 0.5

_CAPS = ("max_cost", "max_tokens", "max_requests")
# These concern single fragments, so the rest of the run stands.
_ISOLATED = ("refused", "overflow", "no_consent")


class Failure(NamedTuple):
    # The stop reason: a `wire.Fault`, a cap's name, no_consent or not_recorded.
    reason: str
    message: str


class Tally:
    """`needs_jev` is for --mode jev; a fragment with a rule needs Jev in any mode."""

    def __init__(self, summary: Summary, needs_jev: bool, allow_partial: bool) -> None:
        self._summary = summary
        self._needs_jev = needs_jev
        self._tolerated = (*_CAPS, "deadline", "not_recorded") if allow_partial else _CAPS
        self._is_search = False
        self._judged = self._relevant = self._matched = 0
        self._failures: Counter[str] = Counter()
        self._first: dict[str, tuple[Failure, Record]] = {}

    def add(self, fragment: Record, result: Record | Failure) -> Record:
        """The fragment with Jev's score, or as it was."""
        self._is_search |= "rule" not in fragment
        self._needs_jev |= "rule" in fragment
        if isinstance(result, Failure):
            self._failures[result.reason] += 1
            self._first.setdefault(result.reason, (result, fragment))
            self._matched += "score" in fragment
            return fragment
        self._judged += 1
        self._relevant += result["noul"] >= RELEVANT
        return fragment | {"score": result["noul"], "judge": "jev"}

    def close(self) -> str | None:
        """Fill in the summary, and return the error that the run ends in, if any."""
        summary, error = self._summary, None
        if self._is_search:
            summary.count("relevant", self._relevant if self._judged else self._matched)
        if self._judged:
            summary.count("judged", self._judged)
            _credit_jev(summary)
        for reason, count in self._failures.items():
            summary.count("unjudged", count)
            failure, fragment = self._first[reason]
            place = f"{fragment['path']}:{fragment['start']}" + (f" and {count - 1:,} more" if count > 1 else "")
            message = f"{place} went unjudged: {failure.message}"
            is_partial = reason in self._tolerated or (self._judged and reason in _ISOLATED)
            if not is_partial and (self._needs_jev or reason == "not_recorded"):
                summary.stop(reason)
                error = error or message
            elif is_partial or self._judged:
                summary.stop(reason, message)
            else:
                note_fallback(summary, failure.message)
                if reason == "deadline":
                    summary.stop(reason)
        return error


def note_fallback(summary: Summary, why: str) -> None:
    summary.details["why"] = why
    summary.notice(f"ranked locally: {why}")


def _credit_jev(summary: Summary) -> None:
    summary.details["judge"] = "jev"
    # Both are about the local ranking.
    summary.details.pop("why", None)
    summary.details.pop("match", None)


def conclude(summary: Summary) -> None:
    """What only a reader of every batch can tell, since a worker sees just its share."""
    counts = summary.counts
    if counts.get("judged"):
        _credit_jev(summary)
        if counts.get("unjudged") and summary.complete:
            summary.stop("unjudged", f"{counts['unjudged']:,.0f} fragments went unjudged: a worker ranked locally")
    if counts.get("relevant") == 0:
        summary.worsen(NOTHING_FOUND)
        if counts.get("judged"):
            summary.details["match"] = "none"
            summary.notice("Jev judged nothing relevant; these are the nearest places")
