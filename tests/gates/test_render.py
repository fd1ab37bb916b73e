"""jev-render: what it selects, its exit status, and baselines."""

import json

import pytest
from support import json_lines, validator

from jevkit.records import fragment

GATE = ("--fail-above", "0.8")
RULE = {"id": "r", "question": "Is it bad?"}


def scored(score, path="a.py", text="bad()", start=1, **fields):
    return fragment(path, start, start, text, **{"score": score, "judge": "jev", "rule": RULE} | fields)


def summary(status=0, **fields):
    return {"kind": "summary", "status": status, "complete": True, "stops": [], "counts": {}} | fields


def verdict(outcome, **fields):
    return {"kind": "verdict", "id": "c", "verdict": outcome, "by": "proof", "reason": "", "evidence": []} | fields


def render(folder, records, *options, **where):
    return folder.run("jev-render", "--json", *options, stdin=json_lines(*records), **where)


PARTIAL = summary(complete=False, stops=["deadline"])
TOTAL = summary(runs={"x": {"total": 2}})
FIRST, SECOND = (summary(runs={"x": {"done": [number]}}) for number in (1, 2))


@pytest.mark.parametrize(
    ("records", "options", "status"),
    [
        ([], (), 2),
        ([summary(complete=False, stops=["no_input"])], (), 0),
        ([scored(0.9)], (), 0),
        ([scored(0.9), PARTIAL], (), 0),
        ([summary(1)], (), 1),
        ([summary(2), summary()], (), 2),
        ([summary(1)], GATE, 0),
        ([scored(0.8), summary()], GATE, 0),
        ([scored(0.81), summary()], GATE, 1),
        ([scored(0.81), summary()], (*GATE, "--min-score", "0.9"), 1),
        ([scored(0.9), summary(2)], GATE, 2),
        ([scored(0.1)], GATE, 2),
        ([scored(0.1), PARTIAL], GATE, 2),
        ([scored(0.1, judge="lexical"), summary()], GATE, 2),
        ([fragment("a.py", 1, 1, "x"), summary()], GATE, 2),
        ([{"kind": "file", "path": "a.py"}, summary()], GATE, 2),
        ([{"kind": "batch", "run": "x", "number": 1}], GATE, 2),
        ([scored(0.6, rule=RULE | {"threshold": 0.5, "severity": "note"}), summary()], GATE, 1),
        ([scored(0.9, rule=RULE | {"threshold": 0.95}), summary()], GATE, 0),
        ([SECOND, TOTAL, FIRST], GATE, 0),
        ([SECOND, TOTAL, SECOND], GATE, 2),
        ([FIRST, SECOND], GATE, 2),
        ([summary()], ("--fail-above", "nan"), 2),
        ([verdict("supported"), summary(1)], (), 0),
        ([verdict("supported")], (), 2),
        ([verdict("unresolved"), summary()], (), 1),
        ([verdict("unresolved", passed=True), summary()], (), 0),
    ],
)
def test_exit_status(folder, records, options, status):
    result = render(folder, records, *options)
    assert result.status == status
    assert result.err or status < 2 or summary(2) in records


@pytest.mark.parametrize(
    "record",
    [
        scored(0.9, rule={"threshold": "high"}),
        scored(0.9, rule=RULE | {"threshold": 80}),
        scored(0.9, marks=["x"]),
        verdict("mixed", lines=[3]),
    ],
)
def test_a_malformed_record_is_one_clear_error(folder, record):
    result = folder.run("jev-render", *GATE, "--format", "sarif", stdin=json_lines(record, summary()))
    assert (
        result.status == 2
        and "internal error" not in result.err
        and ("threshold" in result.err or "schemas/" in result.err)
    )


def test_selection(folder):
    records = [scored(0.2, "c"), scored(0.5, "a"), scored(0.9, "b"), scored(0.6, "a"), summary()]

    def shown(*options):
        return [(found["path"], found["score"]) for found in render(folder, records, *options).fragments]

    assert shown() == [("b", 0.9), ("a", 0.6), ("c", 0.2)]
    assert shown("--top", "1") == [("b", 0.9)]
    assert shown("--keep-order", "--min-score", "0.3") == [("a", 0.6), ("b", 0.9)]
    assert render(folder, records, "-l").out == "b\na\nc\n"


def test_text_keeps_to_the_budget(folder):
    records = [scored(0.9, f"{number}.py", "x = 1  # " + "y" * 200) for number in range(50)]
    result = folder.run("jev-render", "--budget-bytes", "1000", stdin=json_lines(*records, summary()))
    assert 500 < len(result.raw) <= 1000


def test_a_gate_in_text_says_what_was_asked(folder):
    assert "rule r: Is it bad?" in folder.run("jev-render", *GATE, stdin=json_lines(scored(0.9), summary())).out


def test_a_report_of_a_search_names_its_query(folder):
    result = folder.write({"a.py": "def expire(): ...\n"}).sh("jev-search --json expire | jev-render --format github")
    assert "::expire (" in result.out


class TestBaseline:
    @pytest.fixture
    def known(self, repo):
        repo.write({"a.py": "", "sub/b.py": ""})
        records = [scored(0.9), scored(0.1, text="fine()"), verdict("mixed", text="It holds."), summary()]
        assert render(repo, records, *GATE, "--write-baseline", "known.json").status == 0
        return repo

    def is_waived(self, repo, record, cwd="."):
        result = render(repo, [record, summary()], *GATE, "--baseline", repo.path / "known.json", cwd=cwd)
        assert result.status == (0 if result.records[0].get("suppressed") else 1)
        return result.status == 0

    def test_the_file_follows_its_schema_and_is_added_to(self, known):
        render(known, [scored(0.9, text="worse()"), summary()], *GATE, "--write-baseline", "known.json")
        text = (known.path / "known.json").read_text()
        validator("baseline").validate(document := json.loads(text))
        assert [entry["rule"] for entry in document["findings"]] == ["claim-mixed", "r", "r"]
        assert "bad()" not in text

    def test_it_goes_by_rule_and_content(self, known):
        assert self.is_waived(known, scored(0.99, "../a.py", "    bad()", start=40), cwd="sub")
        assert self.is_waived(known, verdict("mixed", id="renumbered", text="It holds."))
        assert not self.is_waived(known, verdict("contradicted", text="It holds."))
        assert not self.is_waived(known, scored(0.9, text="fine()"))
        assert not self.is_waived(known, scored(0.9, rule=RULE | {"id": "other"}))
        assert not self.is_waived(known, scored(0.9, patch="@@ -1,2 +1 @@\n-guard()\n bad()"))

    def test_it_follows_a_move_but_not_a_copy(self, known):
        assert not self.is_waived(known, scored(0.9, "sub/b.py"))
        known.write({"c.py": ""}).path.joinpath("a.py").unlink()
        result = render(
            known, [scored(0.9, "sub/b.py"), scored(0.9, "c.py"), summary()], *GATE, "--baseline=known.json"
        )
        assert [found.get("suppressed") for found in result.fragments] == [True, None]

    @pytest.mark.parametrize(("records", "options"), [([scored(0.9), PARTIAL], GATE), ([scored(0.9), summary()], ())])
    def test_only_a_whole_gate_writes_one(self, folder, records, options):
        assert render(folder, records, *options, "--write-baseline", "known.json").status == 2
        assert not (folder.path / "known.json").exists()

    @pytest.mark.parametrize("option", ["--baseline", "--write-baseline"])
    @pytest.mark.parametrize(
        ("content", "cause"),
        [('{"name": "x"}', "not a baseline"), ('{"format": 2}', "newer"), ('{"format":1,"findings":[1]}', "finding 1")],
    )
    def test_another_file_is_refused_and_left_alone(self, folder, option, content, cause):
        result = render(folder.write({"x.json": content}), [summary()], *GATE, option, "x.json")
        assert result.status == 2 and cause in result.err
        assert (folder.path / "x.json").read_text() == content
