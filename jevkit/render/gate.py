"""What counts as a finding, and the status that a gate earns."""

from collections.abc import Sequence

from jevkit.errors import JevError
from jevkit.records import FAILED, FOUND, NOTHING_FOUND, Record, Summary
from jevkit.render.plural import counted

# A finding shares its exit code with a search that found nothing.
HAS_FINDINGS = NOTHING_FOUND


def threshold_of(record: Record, fail_above: float | None) -> float | None:
    """The probability over which a record is a finding; None for one that Jev did not score, or with no limit."""
    if not _is_judged(record) or (threshold := record.get("rule", {}).get("threshold", fail_above)) is None:
        return None
    if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
        raise JevError(f"{record['path']}: its rule's threshold must be a number from 0 to 1")
    return threshold


def is_finding(record: Record, fail_above: float | None) -> bool:
    """Whether a record fails a gate, unless a baseline waives it."""
    if record["kind"] == "verdict":
        return record.get("passed", record["verdict"] == "supported") is not True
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
    """Give a gate its status. Of the upstream status only an error is kept, since "nothing found" is a pass."""
    waived = sum(bool(finding.get("suppressed")) for finding in findings)
    standing = len(findings) - waived
    summary.counts |= {"findings": standing, "suppressed": waived}
    if summary.status != FAILED:
        summary.status = HAS_FINDINGS if standing else FOUND
    if findings:
        suppressed = f", and {waived} that the baseline waives" if waived else ""
        summary.notice(f"{counted(standing, 'finding')}{suppressed}")
