"""jev-check as a process: its input, its output and its status."""

import json

import pytest
from support import json_lines

TRUE, FALSE, OPEN = "`login` calls `start`.", "`TIMEOUT` is 60.", "Sessions are safe."


def request(*texts):
    claims = [{"id": f"c{number}", "text": text} for number, text in enumerate(texts, 1)]
    return {"task": "Review", "claims": claims, "evidence": [{"id": "e1", "source": "src/auth.py"}]}


def test_each_claim_gets_a_verdict_with_its_deciding_lines(project):
    result = project.run("jev-check", stdin=json_lines(request(TRUE, FALSE), request(OPEN)))
    supported, contradicted, unresolved = result.of("verdict")
    assert (supported["verdict"], supported["by"], supported["evidence"]) == ("supported", "proof", ["e1"])
    assert supported["lines"] == [
        {"evidence": "e1", "path": "src/auth.py", "start": 14, "end": 14, "text": "    return start(user)"}
    ]
    assert (contradicted["verdict"], contradicted["lines"][0]["text"]) == ("contradicted", "TIMEOUT = 30")
    assert (unresolved["verdict"], unresolved["request"], unresolved["text"]) == ("unresolved", 2, OPEN)
    assert "no key" in unresolved["reason"]
    assert result.status == result.summary["status"] == 1


@pytest.mark.parametrize(
    ("texts", "flags", "status"),
    [
        ([TRUE], "", 0),
        ([TRUE, OPEN], "", 1),
        ([TRUE, OPEN], "--fail-on contradicted", 0),
        ([FALSE], "--fail-on contradicted", 1),
        ([], "", 2),
    ],
)
def test_the_status_survives_a_pipe(project, texts, flags, status):
    stdin = json_lines(request(*texts))
    assert project.sh(f"jev-check {flags}", stdin=stdin).status == status
    assert project.sh(f"jev-check {flags} | jev-render", stdin=stdin).status == status


def test_files_are_numbered_through_and_named(project):
    pretty = json.dumps(request(TRUE), indent=2).replace("\n", "\r\n").encode("utf-16")
    project.write({"a.json": pretty, "b.jsonl": b"\n" + json_lines(request(TRUE)).encode()})
    verdicts = project.run("jev-check", "a.json", "b.jsonl").of("verdict")
    assert [(each["request"], each["origin"]) for each in verdicts] == [
        (1, {"path": "a.json", "line": 1}),
        (2, {"path": "b.jsonl", "line": 2}),
    ]


def test_bad_input_is_one_line_and_a_failed_summary(project):
    result = project.run("jev-check", stdin=json_lines(request(TRUE), {"claims": [{"id": 1, "text": TRUE}]}))
    assert result.err == "jev-check: line 2: claims[0].id must be of type string\n"
    assert (result.status, result.summary["status"], result.of("verdict")) == (2, 2, [])


def test_fragments_are_evidence_for_a_claim(project):
    result = project.sh("jev-chunk src/auth.py | jev-check --claim '`expired` calls `clock`' --claim 'TIMEOUT is 3'")
    assert [each["verdict"] for each in result.of("verdict")] == ["supported", "contradicted"]


def test_a_failure_upstream_is_not_hidden(project):
    assert project.sh("jev-chunk lost.py | jev-check --fail-on contradicted --claim 'TIMEOUT is 30'").status == 2


def test_paths_start_from_the_working_directory(project):
    result = project.run("jev-check", "--find", "--claim", TRUE, cwd="src")
    assert (result.status, result.of("verdict")[0]["lines"][0]["path"]) == (0, "auth.py")


def test_a_file_of_assertions_is_not_evidence_against_itself(project):
    gate = {"type": "contains", "text": "FIXME", "scope": "tree", "expect": "absent"}
    project.write({"gate.json": json_lines({"claims": [{"id": "clean", "assert": gate}]})})
    assert project.sh("jev-check gate.json && jev-check < gate.json").status == 0


@pytest.mark.parametrize("format_name", ["text", "markdown"])
def test_a_claim_stays_text(project, format_name):
    hostile = "<b>x</b> \x1b[2J\n::error::no\n# title ```"
    lines = project.run("jev-check", "--format", format_name, stdin=json_lines(request(hostile, FALSE))).out.split("\n")
    assert not any(line.startswith(("::", "# ")) or "\x1b" in line for line in lines)
    assert ("<b>" in lines[0]) == (format_name == "text")
    assert any(line.endswith("3 TIMEOUT = 30") for line in lines)
