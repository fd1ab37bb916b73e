"""Help, man pages and the examples in both."""

import sys

import pytest
from support import PROJECT

from jevkit import __version__
from jevkit.cli.catalogue import programs, subcommands

PROGRAMS = programs()
COMMANDS = PROGRAMS | {f"{name} {word}": it for name in PROGRAMS for word, it in subcommands(PROGRAMS[name])}


def test_generated_files_are_current(folder):
    result = folder.run(sys.executable, PROJECT / "tools/manual.py", "--check")
    assert (result.status, result.err) == (0, "")


def test_every_program_has_a_launcher_and_a_man_page():
    assert {path.name for path in (PROJECT / "bin").glob("jev*")} == PROGRAMS.keys()
    assert {path.stem for path in (PROJECT / "man").iterdir()} == PROGRAMS.keys()


# jev-grep's is grep's.
@pytest.mark.parametrize("name", sorted(PROGRAMS.keys() - {"jev-grep"}))
def test_version(name, folder):
    result = folder.run(name, "--version")
    assert (result.status, result.out) == (0, f"jevkit {__version__}\n")


@pytest.mark.needs("man")
@pytest.mark.parametrize("name", PROGRAMS)
def test_help_and_man_page_show_examples_as_they_are_typed(name, folder):
    shown = folder.run(name, "--jev-help" if name == "jev-grep" else "--help").out
    page = folder.run("man", PROJECT / f"man/{name}.1", env={"MANWIDTH": "200", "MANPAGER": "cat", "LC_ALL": "C.UTF-8"})
    assert page.err == "" and "STREAMING" in page.out and "EXIT STATUS" in page.out
    for _, line in PROGRAMS[name].examples:
        assert line in shown and line in page.out
    for _, subcommand in subcommands(PROGRAMS[name]):
        assert all(line in page.out for _, line in subcommand.examples)


@pytest.mark.parametrize("name", COMMANDS)
def test_first_example_runs(name, sample):
    _, line = COMMANDS[name].examples[0]
    result = sample.run(line)
    assert result.status == 0, result.err + result.out
    assert result.out or result.err or name == "jev-serve"
