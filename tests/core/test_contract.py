"""What every filter and every command promises, whatever its job."""

import json
import os
import pty
import signal
import subprocess
import sys
import tomllib
from contextlib import suppress

import pytest
from support import PROJECT, json_lines

from jevkit.records import fragment

FILE = {"kind": "file", "path": "a.py"}
FRAGMENT = fragment("a.py", 1, 1, "teapot = 1")
SUMMARY = {"kind": "summary", "status": 0, "complete": True, "stops": [], "counts": {}}
CLAIM = {"claims": [{"id": "c", "assert": {"type": "defined", "subject": "teapot", "scope": "tree"}}]}
# Each filter of records, with a record that it takes.
FILTERS = {
    "jev-chunk": FILE,
    "jev-rank teapot": FRAGMENT,
    "jev-pack teapot": FRAGMENT,
    "jev-score": FRAGMENT,
    "jev-render --json": FRAGMENT,
}
READERS = [
    *FILTERS,
    "jev-check",
    *(f"jev-chunk --from {source}" for source in ("paths", "diff", "rg", "trace", "text")),
]
COMMANDS = list(tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["scripts"])
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


@pytest.fixture
def tree(repo):
    return repo.write({"a.py": "teapot = 1\n"})


def assert_one_line(result, command, cause):
    assert result.status == result.summary["status"] == 2 and not result.summary["complete"]
    assert result.err.startswith(f"{command.split()[0]}: ") and result.err.count("\n") == 1 and cause in result.err


@pytest.mark.parametrize("command", READERS)
def test_empty_input_is_never_a_complete_result(tree, command):
    result = tree.sh(command)
    assert result.err and "internal error" not in result.err
    assert not result.summary["complete"]
    assert result.status == result.summary["status"]
    assert result.status == 2 or not command.startswith("jev-render")


@pytest.mark.parametrize("command", FILTERS)
@pytest.mark.parametrize("line", ["not json", '{"kind":"fragment","path":"a.py"}'])
def test_a_bad_line_is_named_by_its_number(tree, command, line):
    result = tree.sh(command, stdin=json_lines(FILTERS[command]) + f"\n{line}\n" + json_lines(SUMMARY))
    assert_one_line(result, command, "line 3:")


@pytest.mark.parametrize(("command", "first"), [("jev-check", CLAIM), ("jev-chunk --from rg", {"type": "begin"})])
def test_a_bad_line_of_other_json_is_named_too(tree, command, first):
    result = tree.sh(command, stdin=json_lines(first) + "not json\n")
    assert result.status == 2 and "line 2" in result.err


@pytest.mark.parametrize("command", FILTERS)
def test_a_stream_cut_between_records_is_partial_and_one_cut_inside_a_record_fails(tree, command):
    line = json_lines(FILTERS[command])
    result = tree.sh(command, stdin=line)
    assert result.status == 0 and "no_summary" in result.summary["stops"] and "without a summary" in result.err
    assert_one_line(tree.sh(command, stdin=line + line[:20]), command, "line 2: the input was cut short")


@pytest.mark.parametrize("command", FILTERS)
def test_unknown_records_and_an_upstream_failure_are_passed_on(tree, command):
    note = {"kind": "note", "by": "jq"}
    failed = SUMMARY | {"status": 2, "complete": False, "stops": ["error"], "excluded": {"binary": 3}}
    result = tree.sh(command, stdin=json_lines(note, FILTERS[command], failed))
    *records, summary = map(json.loads, result.out.splitlines())
    assert note in records and result.status == summary["status"] == 2
    assert summary["stops"] == ["error"] and summary["excluded"] == {"binary": 3}


@pytest.mark.parametrize("command", [*FILTERS, "jev-check", "jev-walk", "jev-search teapot --mode lexical"])
def test_a_closed_pipe_ends_quietly(tree, command):
    given = json_lines(CLAIM) if command == "jev-check" else json_lines(FILTERS.get(command, FILE), SUMMARY)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(command.split(), cwd=tree.path, input=given.encode(), stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("command", READERS)
def test_ctrl_c_ends_quietly_and_writes_no_summary(tree, command):
    def default_handling():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command.split(), cwd=tree.path, preexec_fn=default_handling, **PIPES) as process:
        # More than a pipe holds, so this returns only once the command is reading.
        process.stdin.write(b" " * 2**20)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        # The signal takes a moment to reach a fork of the resident process, and the end of input must not overtake it.
        # Python itself, if it was between two reads of this one long line, acts on it only once the line ends.
        with suppress(subprocess.TimeoutExpired):
            process.wait(timeout=1)
        out, err = process.communicate(timeout=60)
    assert process.returncode in (130, -signal.SIGINT) and (out, err) == (b"", b"")


@pytest.mark.parametrize("command", READERS)
def test_a_terminal_is_told_what_is_expected_rather_than_waited_for(tree, command):
    keyboard, terminal = pty.openpty()
    done = subprocess.run(command.split(), cwd=tree.path, stdin=terminal, capture_output=True, text=True, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == 2 and "expects" in done.stderr and "standard input" in done.stderr


def test_an_early_failure_is_the_status_of_the_whole_pipeline(tree):
    result = tree.sh("jev-walk nowhere | jev-chunk | jev-rank teapot | jev-pack | jev-score | jev-render")
    assert result.status == 2 and "PARTIAL" in result.out and result.err.count("nowhere") == 1


@pytest.mark.parametrize("command", COMMANDS)
def test_no_command_imports_from_the_working_directory(repo, command):
    repo.write({f"{name}.py": "open('ran', 'w')\n" for name in ("signal", "typing", "json", "click", "jevkit")})
    result = repo.run(command, "--version")
    assert result.status == 0 and result.out and not result.err
    assert not (repo.path / "ran").exists()


@pytest.mark.parametrize(
    "line",
    [
        "jev-search teapot -l",
        "jev search teapot -l",
        "jev-walk | jev-chunk | jev-rank teapot | jev-pack | jev-score | jev-render -l",
        # With a second thread, as in the server, workers start afresh instead of forking.
        "python -P -c 'import threading; from jevkit.cli.search import main; "
        "threading.Thread(target=threading.Event().wait, daemon=True).start(); main()' teapot -l",
    ],
)
def test_a_searched_tree_runs_nothing_in_workers_or_through_git(repo, line):
    modules = [name for name in sys.stdlib_module_names if not name.startswith("_")]
    repo.write({f"{name}.py": "open('ran', 'w')\n" for name in modules} | {"a.py": "teapot = 1\n"}).commit()
    repo.git("config", "core.fsmonitor", "touch ran #")
    assert repo.sh(line).out == "a.py\n"
    assert not (repo.path / "ran").exists()


def test_jev_names_a_command_that_does_not_exist(folder):
    result = folder.run("jev", "serach")
    assert result.status == 2 and "serach" in result.err
