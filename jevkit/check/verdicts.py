"""Verdict records, and the status that they earn."""

from collections.abc import Sequence
from typing import NamedTuple

from jevkit.check.evidence import Evidence
from jevkit.check.proofs.view import Outcome
from jevkit.records import NOTHING_FOUND, Record, Summary
from jevkit.tree.secrets import mask, mask_fragments

_PASSING = {"unsupported": ("supported",), "contradicted": ("supported", "unresolved")}
FAIL_ON = tuple(_PASSING)
VERDICTS = ("supported", "contradicted", "mixed", "unresolved")
MOST_PLACES = 20


class Case(NamedTuple):
    """Unproved claims that share their evidence, as the verdicts that Jev may still change."""

    task: str
    evidence: Sequence[Evidence]
    verdicts: list[Record]


def verdict(claim_id: str, request: int, text: str, outcome: Outcome, evidence: Sequence[Evidence] = ()) -> Record:
    label = {True: "supported", False: "contradicted", None: "unresolved"}[outcome.holds]
    record: Record = {"kind": "verdict", "id": claim_id, "request": request, "text": text, "verdict": label}
    record |= {"by": "none" if outcome.holds is None else "proof", "reason": outcome.reason, "evidence": []}
    record["lines"] = [line.record() for line in outcome.lines[:MOST_PLACES]]
    if faulty := [item.record() for item in evidence if item.state != "verified"]:
        record["citations"] = faulty
    return record


def conclude(verdicts: list[Record], fail_on: str, summary: Summary, base: str) -> list[Record]:
    """Hide secrets, since verdicts end up in CI logs; count the verdicts; and set the status."""
    from_tree = [line for record in verdicts for line in record["lines"] if "path" in line]
    for line, masked in zip(from_tree, mask_fragments(from_tree, base), strict=True):
        line |= masked
    for record in verdicts:
        is_hidden = any(line.get("masked") for line in record["lines"]) and record["by"] != "jev"
        # A reason may repeat a value without the name that marks it as secret.
        record["reason"] = "see the deciding lines, which hold a secret" if is_hidden else mask(record["reason"])
        if record["verdict"] != "unresolved":
            record["evidence"] = list(dict.fromkeys(line["evidence"] for line in record["lines"] if "evidence" in line))
        record["passed"] = record["verdict"] in _PASSING[fail_on]
        if not record["passed"]:
            summary.worsen(NOTHING_FOUND)
    summary.count("claims", len(verdicts))
    for label in VERDICTS:
        summary.count(label, sum(record["verdict"] == label for record in verdicts))
    return verdicts
