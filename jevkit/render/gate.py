"""What counts as a finding, and the status that a stream of records earns."""

from collections.abc import Sequence

from jevkit.records import FAILED, FOUND, NOTHING_FOUND, Record, Summary

# A finding shares its exit code with a search that found nothing.
HAS_FINDINGS = NOTHING_FOUND


def threshold_of(fragment: Record, fail_above: float | None) -> float | None:
    threshold: float | None = fragment.get("rule", {}).get("threshold", fail_above)
    return threshold


def is_finding(record: Record, fail_above: float | None, details: Record) -> bool:
    """Whether a record fails a gate, unless a baseline waives it. `details` are the summary's."""
    if record["kind"] == "verdict":
        passing = ("supported", "unresolved") if details.get("fail_on") == "contradicted" else ("supported",)
        return record["verdict"] not in passing
    if not _is_judged(record):
        return False
    threshold = threshold_of(record, fail_above)
    return threshold is not None and record["score"] > threshold


def _is_judged(record: Record) -> bool:
    return record["kind"] == "fragment" and record.get("judge") == "jev" and "score" in record


def check_whole(records: Sequence[Record], summary: Summary, fail_above: float | None) -> None:
    """Fail a gate that did not see everything, or whose scores are no probabilities."""
    if fail_above is not None:
        unjudged = sum(record["kind"] in ("fragment", "file") and not _is_judged(record) for record in records)
        if unjudged:
            message = f"--fail-above needs scores from Jev, and {unjudged} of the records have none; see jev doctor"
            summary.fail(message, "not_judged")
    if not summary.complete and summary.status != FAILED:
        summary.notice(f"the gate fails because its input is partial ({', '.join(summary.stops)})")
        summary.worsen(FAILED)


def settle(findings: Sequence[Record], summary: Summary) -> None:
    """Give a gate its status. What is left of the upstream status is an error, since "nothing found" is a pass."""
    standing = sum(not finding.get("suppressed") for finding in findings)
    summary.counts |= {"findings": standing, "suppressed": len(findings) - standing}
    if summary.status != FAILED:
        summary.status = HAS_FINDINGS if standing else FOUND
    if findings:
        waived = f", {len(findings) - standing} suppressed by the baseline" if standing < len(findings) else ""
        summary.notice(f"{standing} finding{'s' * (standing != 1)}{waived}")
