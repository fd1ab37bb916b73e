"""The manual's Makefile gate, run by make against a stand-in for Jev."""

import json
import re

import pytest
from jev_server import JevServer, error
from support import PROJECT

MANUAL = (PROJECT / "docs" / "gates.md").read_text()
SAFE = "def login(user):\n    require_admin(user)\n    return user\n"
LEAKY = SAFE.replace("    return", "    print(user.password)\n    return")


def example(language):
    return re.search(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1].encode()


def answer(state, question):
    asked = json.dumps(question)
    sign = "-    require_admin" if "permission check" in asked else "+    print(user.password)"
    return 0.95 if sign in asked else 0.05


@pytest.fixture
def jev(monkeypatch):
    monkeypatch.setenv("JEVKIT_ALLOW_REMOTE", "1")
    with JevServer(answer) as server:
        yield server.use(monkeypatch)


@pytest.fixture
def project(repo, jev):
    files = {"Makefile": example("make"), "jev-rules.toml": example("toml"), "src/auth.py": SAFE, "docs/x.py": "x\n"}
    return repo.write(files).commit()


def gate(project, base="main", **options):
    """The recipe's own status, which make turns into 2, and all that it printed."""
    result = project.run("make", "-s", "gate", f"BASE={base}", env={"LC_ALL": "C"} | options)
    failed = re.search(r"Error (\d+)", result.err)
    assert bool(failed) == bool(result.status)
    return int(failed[1]) if failed else 0, result.out + result.err


def test_passes_when_nothing_changed_and_for_a_harmless_change(project, jev):
    assert gate(project)[0] == 0
    assert not jev.requests
    assert gate(project.write({"src/auth.py": SAFE + "x = 1\n"}))[0] == 0
    assert len(jev.questions) == 2


@pytest.mark.parametrize(
    ("text", "rule"), [(LEAKY, "logs-secret"), (SAFE.replace("    require_admin(user)\n", ""), "drops-check")]
)
def test_fails_for_what_a_change_adds_or_removes(project, text, rule):
    status, said = gate(project.write({"src/auth.py": text}))
    assert status == 1
    assert rule in said and "src/auth.py" in said


def test_fails_for_a_revision_that_does_not_exist(project):
    status, said = gate(project, "nowhere")
    assert status == 2 and "nowhere: no such revision" in said


@pytest.mark.parametrize("variable", ["TYPESAFE_API_KEY", "JEVKIT_ALLOW_REMOTE"])
def test_fails_without_a_judge(project, jev, monkeypatch, variable):
    monkeypatch.delenv(variable)
    assert gate(project.write({"src/auth.py": SAFE + "x = 1\n"}))[0] == 2
    assert not jev.requests


def test_fails_when_the_provider_does(project, jev):
    jev.fault = lambda received: error(401, "authentication_error")
    assert gate(project.write({"src/auth.py": SAFE + "x = 1\n"}))[0] == 2


@pytest.mark.parametrize("lines", [0, 1])
@pytest.mark.parametrize("stage", ["jev-chunk", "jev-pack", "jev-score"])
def test_fails_when_a_stage_is_killed(project, tmp_path, monkeypatch, stage, lines):
    real = project.sh(f"command -v {stage}").out.strip()
    (dying := tmp_path / stage).write_text(f'#!/bin/sh\n"{real}" "$@" | head -n {lines}\nkill -9 $$\n')
    dying.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    assert gate(project.write({"src/auth.py": SAFE + "x = 1\n"}))[0] == 2


def test_fails_for_a_credential_file_and_does_not_send_it(project, jev):
    status, said = gate(project.write({".env": "PIN=bluebird\n", "a.py": "x = 1\n"}))
    assert status == 2 and ".env: changed but not judged" in said
    assert "bluebird" not in jev.text + said


def test_a_change_cannot_ignore_itself(project):
    project.write({"src/auth.py": LEAKY, ".jevignore": "*\n", ".gitattributes": "* -diff\n"})
    assert gate(project)[0] == 1


def test_a_change_cannot_loosen_the_rules(project):
    loose = '[[rule]]\nid = "logs-secret"\nquestion = "Is it fine?"\nthreshold = 1\n'
    assert gate(project.write({"src/auth.py": LEAKY, "jev-rules.toml": loose}))[0] == 1


def test_a_link_does_not_take_a_file_out_of_its_rules(project):
    (project.path / "src/auth.py").unlink()
    (project.path / "src/auth.py").symlink_to("../docs/x.py")
    assert gate(project)[0] == 1


def test_a_change_cannot_waive_itself(project):
    def run(option):
        pipeline = "jev-chunk --diff main | jev-pack --rules jev-rules.toml | jev-score | jev-render --fail-above 0.8"
        return project.sh(f"{pipeline} {option} known.json")

    assert run("--write-baseline").status == 0
    project.commit().write({"src/auth.py": LEAKY})
    assert run("--write-baseline").status == 0
    result = run("--baseline")
    assert result.status == 1 and "the version at the merge base is used" in result.err
    project.git("commit", "-qm", "Waive it", "known.json")
    assert run("--baseline").status == 0
