"""Tricky sentences with their right labels.

The first part of tricky.txt is model-labelled and was written before the prover, without sight of it or of any
benchmark's claims. Its later parts say when they were written.
"""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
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
def tree(tmp_path_factory):
    files = {path.stem: path.read_bytes() for path in (HERE / "fixtures").iterdir()}
    return str(Repo(tmp_path_factory.mktemp("tricky")).write(files).path)


def verdicts_on(tree, claims):
    requests = [
        {"claims": [{"id": "c", "text": text}], "evidence": [{"id": "e", "source": source}]} for source, text in claims
    ]
    return check_requests(requests, Summary(), tree, CheckOptions(remote=None, root=tree))


@pytest.fixture(scope="module")
def verdicts(tree):
    return verdicts_on(tree, [(source, text) for source, _, _, text in CASES])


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


ODD_NAMES = [
    "`load`",
    "`.`",
    "`a.`",
    "`(`",
    "`*`",
    "`\\`",
    "`é`",
    "`$`",
    '`""`',
    "`\0`",
    "`&`",
    "`1e999`",
    "``a\nb``",
    "0",
]


@settings(max_examples=200)
@given(st.sampled_from(CASES), st.sampled_from(ODD_NAMES), st.integers(0, 9))
def test_a_proof_of_any_name_shows_lines_of_the_evidence(tree, case, name, which):
    source, _, _, text = case
    words = text.split(" ")
    marked = [at for at, word in enumerate(words) if word.startswith("`")] or [0]
    words[marked[which % len(marked)]] = name
    [verdict] = verdicts_on(tree, [(source, " ".join(words))])
    assert all(line["path"] == source.partition(":")[0] for line in verdict["lines"])
    assert verdict["lines"] or verdict["verdict"] == "unresolved"
