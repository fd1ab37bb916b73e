"""Tricky sentences with their right labels.

The first part of tricky.txt is model-labelled and was written before the prover, without sight of it or of any
benchmark's claims. Its later parts say when they were written.
"""

from pathlib import Path

import pytest
from support import Repo

from jevkit.check.claims import CheckOptions, check_requests
from jevkit.records import Summary

HERE = Path(__file__).parent
LABELS = {"S": "supported", "C": "contradicted", "U": "unresolved"}


def cases():
    for line in (HERE / "tricky.txt").read_text().split("\n"):
        if line.startswith("["):
            source = line.strip("[]")
        elif line[:1] in LABELS:
            yield source, LABELS[line[0]], line[1] == "!", line[3:]


CASES = list(cases())


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    tree = Repo(tmp_path_factory.mktemp("tricky"))
    tree.write({path.stem: path.read_bytes() for path in (HERE / "fixtures").iterdir()})
    requests = [
        {"claims": [{"id": "c", "text": text}], "evidence": [{"id": "e", "source": source}]}
        for source, _, _, text in CASES
    ]
    return check_requests(requests, Summary(), str(tree.path), CheckOptions(remote=None, root=str(tree.path)))


def test_no_verdict_is_wrong(verdicts):
    assert len(CASES) >= 100
    wrong = [
        (text, verdict["verdict"], verdict["reason"])
        for (_, label, _, text), verdict in zip(CASES, verdicts, strict=True)
        if verdict["verdict"] not in (label, "unresolved")
    ]
    assert wrong == []


def test_the_plain_ones_are_settled(verdicts):
    unsettled = [
        (text, verdict["reason"])
        for (_, _, is_plain, text), verdict in zip(CASES, verdicts, strict=True)
        if is_plain and verdict["verdict"] == "unresolved"
    ]
    assert unsettled == []
