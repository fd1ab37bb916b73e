"""`make install`, seen from real shells. .ci/check-install covers pip, uv and a fresh clone, which need the network."""

import os
import pty
import select
import subprocess
import sys
from pathlib import Path

import pytest
from support import PROJECT, lacking

BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")
# What is typed before the tab, and what the shell should make of it.
COMPLETIONS = [
    ("jev-search --expl", "--explain"),
    ("jev-render --format sar", "sarif"),
    ("jev graph who-c", "who-calls"),
    ("jev-search query sour", "sources/"),
]


def installer(folder, action, prefix):
    return folder.run(sys.executable, "-P", PROJECT / "tools/install.py", action, prefix)


def files(prefix):
    return [path for path in prefix.rglob("*") if not path.is_dir()]


@pytest.fixture
def installed(folder, isolated, monkeypatch):
    prefix = isolated / ".local"
    assert installer(folder, "install", prefix).status == 0
    # Last, so that the commands under test answer, and no launcher sets about preparing .venv.
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{prefix}/bin")
    monkeypatch.delenv("MANPATH", raising=False)
    return folder.write({"sources/auth.py": "def expire_session():\n    pass\n"})


def type_into(folder, shell, set_up):
    """Press tab after each line in an interactive shell, and wait for the completed word."""
    ours, theirs = pty.openpty()

    def send(keys, awaited):
        os.write(ours, keys.encode())
        screen = b""
        while awaited.encode() not in screen:
            assert select.select([ours], [], [], 60)[0], screen
            screen += os.read(ours, 4096)

    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    environment = os.environ | {"TERM": "dumb"}
    with subprocess.Popen(shell, cwd=folder.path, env=environment, start_new_session=True, **streams) as process:
        try:
            send(f"{set_up}; echo ready$((1 + 1))\n", "ready2")
            for typed, word in COMPLETIONS:
                # Ctrl-A goes to the start of the line, to print it instead of running it.
                send(f"{typed}\t\x01printf '<%s>' \n", f"<{word.removesuffix('/')}")
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


@pytest.mark.needs("man")
def test_man_finds_the_page(installed):
    assert "find code by what it does" in installed.run("man", "jev-search").out


def test_bash_completes(installed):
    if not BASH_COMPLETION.exists():
        lacking("bash-completion is not installed")
    type_into(installed, ["bash", "--norc", "-i"], f". {BASH_COMPLETION}")


@pytest.mark.needs("zsh")
def test_zsh_completes(installed):
    set_up = "bindkey -e; fpath+=(~/.local/share/zsh/site-functions); autoload compinit; compinit -u"
    type_into(installed, ["zsh", "-f", "-i"], set_up)


@pytest.mark.needs("fish")
def test_fish_completes(installed):
    for typed, word in COMPLETIONS:
        assert installed.run("fish", "-c", f"complete -C '{typed}'").out.split()[0] == word


def test_uninstall_removes_what_was_installed_and_nothing_else(folder):
    prefix = folder.write({"a prefix/bin/other": "mine"}).path / "a prefix"
    assert [installer(folder, "install", prefix).status for _ in range(2)] == [0, 0]
    (prefix / "bin/jev").unlink()
    (prefix / "bin/jev").write_text("mine")
    assert installer(folder, "uninstall", prefix).status == 0
    assert sorted(path.name for path in files(prefix)) == ["jev", "other"]


def test_install_replaces_nobody_elses_file(folder):
    folder.write({"prefix/bin/jev-walk": "mine"})
    result = installer(folder, "install", "prefix")
    assert result.status == 1 and "bin/jev-walk" in result.err
    assert [path.read_text() for path in files(folder.path)] == ["mine"]


def test_install_mends_the_links_of_a_moved_clone(folder):
    link = folder.path / "prefix/bin/jev"
    link.parent.mkdir(parents=True)
    link.symlink_to(folder.path / "old-clone/bin/jev")
    assert installer(folder, "install", "prefix").status == 0
    assert link.resolve().name == "launcher"
