"""jev init, doctor, inspect and cache."""

import json
import os
import pty
import subprocess
from pathlib import Path

import pytest
from jev_server import KEY

from jevkit.config.consent import consented_roots
from jevkit.config.folders import config_folder
from jevkit.judge.providers import find_endpoint


def at_a_terminal(repo, arguments, prompt, typed):
    """What the terminal shows when `typed` is entered at the prompt."""
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(["jev", *arguments], cwd=repo.path, start_new_session=True, **streams):
        os.close(theirs)
        shown = b""
        while prompt not in shown:
            shown += os.read(ours, 4096)
        os.write(ours, typed + b"\n")
        while not shown.endswith(b".\r\n"):
            shown += os.read(ours, 4096)
    os.close(ours)
    return shown.decode()


def facts(repo, *arguments):
    return json.loads(repo.run("jev", *arguments, "--json").out)


def test_a_piped_key_is_stored_privately_and_can_be_removed(project):
    Path(config_folder()).mkdir(parents=True, mode=0o700)
    (settings := Path(config_folder(), "settings.toml")).write_text("# mine\n[limits]\nfiles = 9\n")
    result = project.run("jev", "init", "--global", "--provider", "openrouter", stdin=f"\ufeff{KEY}\r\n")
    assert result.status == 0 and KEY not in result.out + result.err + project.run("jev", "doctor").out
    assert Path(config_folder(), "credentials.json").stat().st_mode & 0o777 == 0o600
    assert settings.read_text().startswith("# mine\n[limits]\nfiles = 9\n")
    assert (find_endpoint().provider.name, find_endpoint().key) == ("openrouter", KEY)
    project.run("jev", "init", "--global", "--revoke")
    assert find_endpoint().lack


def test_a_typed_key_is_unseen(project):
    assert KEY not in at_a_terminal(project, ["init", "--global"], b"Key for TypeSafe:", KEY.encode())
    assert find_endpoint().key == KEY


@pytest.mark.parametrize(("typed", "granted"), [(b"", False), (b"y", True)])
def test_consent_is_asked_for_and_the_default_is_no(project, typed, granted):
    at_a_terminal(project, ["init"], b"[y/N]:", typed)
    assert consented_roots("typesafe") == ({str(project.path)} if granted else set())


def test_without_a_terminal_only_the_flag_gives_consent_and_it_can_be_revoked(project, server):
    project.run("jev", "init", stdin="y\n", env={"JEVKIT_ALLOW_REMOTE": "1"})
    assert not consented_roots()
    assert all(line.startswith("#") for line in (project.path / ".jevignore").read_text().splitlines())
    project.write({".jevignore": "mine"}).run("jev", "init", "--allow-remote", cwd="auth")
    assert (project.path / ".jevignore").read_text() == "mine"
    assert project.run("jev-search", "session", "--json").fragments[0]["judge"] == "jev"
    project.run("jev", "init", "--revoke", "--root", project.path, cwd="..")
    assert not consented_roots()


def test_consent_is_not_widened_by_accident(project, isolated):
    assert "is part of the root" in project.run("jev", "init", "-y", "--root", "auth").err
    assert "more than a project" in project.run("jev", "init", "-y", cwd=isolated).err
    assert not consented_roots()


def test_doctor_reports_offline_and_honours_config(project, server):
    project.write({"../other.toml": '[remote]\nmodel = "jev-latest"\nmax_cost = 3'})
    found = facts(project, "doctor", "--config", "../other.toml")
    assert (found["key_source"], found["consent"], found["index"]["state"]) == ("TYPESAFE_API_KEY", None, "none")
    assert (found["limits"]["remote.max_cost"], found["pinned"], found["score_seconds"]) == (3, False, 900)
    assert "python" in found["languages"]["resolved"] and found["semantic_model"] is None
    assert not server.requests


def test_inspect_names_exclusions_and_estimates_what_jev_pack_would(project, server):
    project.write({".env": "A=1", "yarn.lock": "x", ".gitignore": "out/", "out/a.py": "x", "k.py": '\npwd = "abc123"'})
    found = facts(project, "inspect", "--query", "session")
    counts = project.sh("jev-walk | jev-chunk | jev-pack session").summary["counts"]
    assert {skip["path"]: skip["reason"] for skip in found["excluded"]} == {".env": "secret", "yarn.lock": "lock_file"}
    assert (found["full_scan"]["tokens"], found["masked"]) == (counts["estimated_tokens"], ["k.py"])
    lines = project.run("jev", "inspect", "out/a.py", ".env", "k.py").out.splitlines()
    assert [line.split()[0] for line in lines] == ["out", "out", "in"]
    assert ".gitignore" in lines[0] and "credential" in lines[1] and "masked on line 1" in lines[2]
    assert not server.requests


def test_cache_shows_and_clears_each_kind(project, server):
    project.run("jev-search", "session", "--mode", "jev", "--allow-remote")
    assert facts(project, "cache")["caches"]["scores"]["answers"] == 2
    project.run("jev", "cache", "clear", "scores")
    left = facts(project, "cache")["caches"]
    assert left["scores"] == {"bytes": 0, "answers": 0} and left["index"]["bytes"]
    assert project.run("jev", "cache", "clear", "..").status == 2
    project.run("jev", "cache", "clear")
    assert not any(cache["bytes"] for cache in facts(project, "cache")["caches"].values())
