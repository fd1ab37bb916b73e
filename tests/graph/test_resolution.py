"""Each file in programs/ is a small project, marked with what a compiler would say.

A line `--- PATH` starts a file. `@name` in a comment labels the definition on that line. A call of it is marked
`=>name`; `+>name` if it goes through a variable, `~>name` through a base, and `?>name` if it cannot be settled. No
other line may be listed.
"""

import re
from pathlib import Path

import pytest
from graph.asking import ask, certainty, sites

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.txt"))
CERTAINTIES = {"=": "resolved", "+": "variable", "~": "dispatch", "?": "guess"}


def read_program(program):
    """The files, the place of each label, and the calls of each."""
    _, *parts = re.split(r"(?m)^--- (.+)\n", program.read_text())
    files = dict(zip(parts[::2], parts[1::2], strict=True))
    places, calls = {}, {}
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            comment = "".join(re.findall(r" (?:#|//) .*", line))
            places |= dict.fromkeys(re.findall(r" @(\S+)", comment), (path, number))
            for mark, label in re.findall(r" ([=+~?])>(\S+)", comment):
                calls.setdefault(label, set()).add((path, number, CERTAINTIES[mark]))
    assert calls and calls.keys() <= places.keys()
    return files, places, calls


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.stem)
def test_callers_are_exactly_those_marked(folder, program):
    files, places, calls = read_program(program)
    folder.write(files)
    found = {label: sites(ask(folder, "who-calls", f"{path}:{line}")) for label, (path, line) in places.items()}
    wanted = {(label, *site) for label in calls for site in calls[label]}
    assert {(label, *site) for label in found for site in found[label]} == wanted


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.stem)
def test_a_caller_has_the_definition_among_its_callees(folder, program):
    files, places, _ = read_program(program)
    folder.write(files)
    for path, line in places.values():
        for caller in ask(folder, "who-calls", f"{path}:{line}"):
            if "symbol" not in caller or caller["graph"]["of"]["kind"] in ("class", "struct"):
                continue
            callees = ask(folder, "callees", f"{caller['path']}:{caller['graph']['line']}")
            arrivals = {
                (call["line"], certainty(call))
                for each in callees
                if (each["path"], each["graph"]["line"]) == (path, line)
                for call in each["graph"]["calls"]
            }
            assert {(site["line"], "resolved") for site in caller["sites"] if site["resolved"]} <= arrivals


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.stem)
def test_crlf_and_a_byte_order_mark_change_nothing(folder, program):
    files, places, calls = read_program(program)
    folder.write({path: text.replace("\n", "\r\n").encode("utf-8-sig") for path, text in files.items()})
    for label, (path, line) in places.items():
        assert sites(ask(folder, "who-calls", f"{path}:{line}")) == calls.get(label, set()), label
