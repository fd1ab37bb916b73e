"""Structured assertions, on cited evidence, on the whole tree and on a change."""

import pytest

from jevkit.errors import JevError

S, C, U = "supported", "contradicted", "unresolved"


@pytest.mark.parametrize(
    ("assertion", "label"),
    [
        ({"type": "defined", "subject": "login", "kind": "function", "path": "src/auth.py", "line": 11}, S),
        ({"type": "defined", "subject": "login", "line": 6}, C),
        ({"type": "defined", "subject": "logout", "path": "src/auth.py"}, C),
        ({"type": "contains", "subject": "login", "text": '"wrong password"'}, S),
        ({"type": "contains", "subject": "expired", "text": '"wrong password"'}, C),
        ({"type": "contains", "text": "import hmac", "path": "src/auth.py", "line": 3}, C),
        ({"type": "calls", "subject": "login", "callee": "hmac.compare_digest"}, S),
        ({"type": "calls", "subject": "login", "callee": "expired"}, C),
        ({"type": "calls", "callee": "clock"}, S),
        ({"type": "calls", "callee": "print"}, C),
        ({"type": "parameters", "subject": "login", "names": ["user", "password"], "count": 2}, S),
        ({"type": "parameters", "subject": "login", "names": ["user"]}, C),
        ({"type": "parameter", "subject": "expired", "name": "now", "position": 2, "value": None}, S),
        ({"type": "parameter", "subject": "expired", "name": "now", "position": 1}, C),
        ({"type": "value", "subject": "TIMEOUT", "value": 30}, S),
        ({"type": "value", "subject": "TIMEOUT", "expression": "2 * 30"}, C),
        ({"type": "value", "subject": "MISSING", "value": 30}, U),
        ({"type": "file", "path": "src/*.py"}, S),
        ({"type": "file", "path": "lib"}, C),
    ],
)
@pytest.mark.parametrize("scope", ["evidence", "tree"])
def test_absent_is_the_opposite_of_present(check, assertion, label, scope):
    evidence = ["src/auth.py"] * (scope == "evidence")
    assert check(assertion | {"scope": scope}, *evidence)["verdict"] == label
    assert check(assertion | {"scope": scope, "expect": "absent"}, *evidence)["verdict"] == {S: C, C: S, U: U}[label]


def test_a_proof_stays_within_its_evidence(check):
    assert check({"type": "value", "subject": "TIMEOUT", "value": 30}, "src/auth.py:6-8")["verdict"] == U
    assert (
        check({"type": "calls", "callee": "start", "path": "src/auth.py", "expect": "absent"}, "src/auth.py:6-8")[
            "verdict"
        ]
        == U
    )
    assert check({"type": "value", "subject": "TIMEOUT", "value": 30})["verdict"] == U


def test_a_definition_in_another_file_refutes_only_if_the_claimed_file_has_none(project, check):
    project.write({"src/api.py": "from auth import login\n", "src/admin.py": "def login(): ...\n"})
    assert check("`login` is defined in api.py.", "src/auth.py")["verdict"] == C
    assert check("`login` is defined in admin.py.", "src/auth.py")["verdict"] == U


def test_find_takes_the_tree_as_evidence(project, check):
    assert check("`login` calls `start`.", find=True)["verdict"] == S
    assert check("These lines contain `hmac`.", find=True)["verdict"] == U
    assert check("auth.py contains `Denied('wrong password')`.", find=True)["verdict"] == U
    project.write({"src/admin.py": "def login(): ...\n"})
    assert check("`login` calls `start`.", find=True)["verdict"] == U


@pytest.mark.parametrize(
    ("files", "label"),
    [
        ({"a.py": "# pickle.loads(x)\nimport json\njson.loads(x)\n", "notes.md": "pickle.loads(x)"}, S),
        ({"a.py": "import pickle\npickle.loads(x)\n"}, C),
        ({"a.py": "from pickle import loads as thaw\nthaw(x)\n"}, U),
        ({"a.py": "import pickle\nmap(pickle.loads, xs)\n"}, U),
        ({"a.unknown": "pickle.loads(x)\n"}, U),
        ({"a.py": "#" * 2000}, U),
    ],
)
def test_absence_from_the_tree_needs_every_mention_explained(project, check, monkeypatch, files, label):
    monkeypatch.setenv("JEVKIT_LIMITS_FILE_BYTES", "1000")
    project.write(files)
    assert check({"type": "calls", "callee": "pickle.loads", "scope": "tree", "expect": "absent"})["verdict"] == label


def test_the_tree_holds_a_linked_file_once(project, check):
    project.write({"real.py": "def only_here(): ...\n"})
    (project.path / "alias.py").symlink_to("real.py")
    verdict = check({"type": "defined", "subject": "only_here", "scope": "tree"})
    assert [line["path"] for line in verdict["lines"]] == ["real.py"]


def test_a_mistyped_path_passes_no_gate(project, check):
    project.commit()
    for scope in ("tree", "change"):
        assertion = {"type": "contains", "text": "x", "path": "scr", "scope": scope, "expect": "absent"}
        assert check(assertion, since="main")["verdict"] == U


def test_a_change_is_compared_with_its_base(project, check):
    project.write({"old.py": "def legacy():\n    eval(x)  # TODO\n", "gone.py": "def unused(): ...\n"}).commit()
    auth = (project.path / "src/auth.py").read_text().replace("= 30", "= 60").replace("start(user)", "audit(user)")
    project.write({"src/auth.py": "\n\n" + auth, "new.py": "def fresh():\n    print(1)\n"})
    (project.path / "old.py").rename(project.path / "moved.py")
    (project.path / "gone.py").unlink()
    cases = [
        ({"type": "defined", "subject": "fresh"}, "added", S),
        ({"type": "defined", "subject": "legacy"}, "added", C),
        ({"type": "defined", "subject": "unused"}, "removed", S),
        ({"type": "defined", "subject": "legacy"}, "removed", C),
        ({"type": "defined", "subject": "never_there"}, "removed", C),
        ({"type": "defined", "subject": "expired"}, "unchanged", S),
        ({"type": "defined", "subject": "login"}, "unchanged", C),
        ({"type": "defined", "subject": "never_there"}, "unchanged", U),
        ({"type": "parameters", "subject": "login"}, "unchanged", S),
        ({"type": "value", "subject": "TIMEOUT"}, "unchanged", C),
        ({"type": "calls", "subject": "login", "callee": "audit"}, "added", S),
        ({"type": "calls", "subject": "login", "callee": "start"}, "removed", S),
        ({"type": "calls", "callee": "eval"}, "absent", S),
        ({"type": "calls", "callee": "print"}, "absent", C),
        ({"type": "calls", "callee": "print", "path": "src"}, "absent", S),
        ({"type": "contains", "text": "TODO"}, "absent", S),
        ({"type": "contains", "text": "audit"}, "present", S),
        ({"type": "file", "path": "README.md"}, "unchanged", S),
        ({"type": "file", "path": "src"}, "unchanged", C),
        ({"type": "file", "path": "new.py"}, "added", S),
        ({"type": "file", "path": "gone.py"}, "removed", S),
    ]
    found = [check(each | {"scope": "change", "expect": expect}, since="main")["verdict"] for each, expect, _ in cases]
    assert [(*case, label) for case, label in zip(cases, found, strict=True) if case[2] != label] == []


def test_a_change_cannot_exempt_itself(project, check):
    project.write({"a.py": "from builtins import print as say\n"}).commit()
    gate = {"type": "calls", "callee": "print", "scope": "change", "expect": "absent"}
    assert check(gate, since="main")["verdict"] == S
    project.write({"a.py": "# @generated\nfrom builtins import print as say\nsay(1)\n", ".jevignore": "a.py\n"})
    assert check(gate, since="main")["verdict"] == C


@pytest.mark.parametrize(("since", "message"), [(None, "needs --base"), ("lost", "no such revision")])
def test_a_change_needs_a_base_that_exists(project, check, since, message):
    project.commit()
    with pytest.raises(JevError, match=message):
        check({"type": "defined", "subject": "login", "expect": "added"}, since=since)
