"""Reports in Markdown."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import validate

from jevkit.check.claims import CheckOptions
from jevkit.check.markdown import read_markdown
from jevkit.check.report import check_reports
from jevkit.errors import JevError
from jevkit.records import Summary

S, C, M = "supported", "contradicted", "mixed"
REAL, FAKE = "    return age > TIMEOUT", "    return age >= TIMEOUT"


@pytest.mark.parametrize(
    ("report", "labels", "unchecked"),
    [
        ("Expiry is handled in `src/auth.py:6-8`. It is neat.", [S], 2),
        ("See auth.py:600 and [this](src/gone.py#L3).", [C, C], 1),
        ("- **`login`** calls `start` (`src/auth.py:14`).", [S, S], 0),
        ("`login` takes three parameters ([auth.py:11](src/auth.py#L11)).", [S, C], 0),
        ("`login` is defined on line 6 of `auth.py`.", [S, C], 0),
        ("This is about src/auth.py. `TIMEOUT` is 60.", [C], 1),
        ("`login` (src/auth.py:7) rejects bad passwords.", [M], 1),
        ("`login` (src/auth.py:13) rejects bad passwords.", [S], 1),
        ("`src/auth.py:3`: `TIMEOUT = 31`", [S, C], 0),
        ("1. **Signing in**: `login` calls `stop` (src/auth.py:11).", [S, C], 0),
        ("1. **Expected**: `login` calls `stop` (src/auth.py:11).", [S], 1),
        ("In `src/auth.py:11`, `login` takes two parameters.", [S, S], 0),
        ("| Name | Place |\n|-|-|\n| `login` | src/auth.py:7 |\n| `expired` | src/auth.py:6 |", [M, S], 0),
        (f"From `src/auth.py:8`:\n\n```python\n{REAL}\n```", [S, S], 1),
        (f"From `src/auth.py:8`:\n\n```py\n{FAKE}\n```", [S, C], 1),
        (f"From `src/auth.py:1`:\n\n> {REAL.strip()}", [S, M], 1),
        (f"```python\n# src/auth.py:8\n{FAKE}\n```", [C], 0),
        (f"```8:8:src/auth.py\n{REAL}\n```", [S], 0),
        (f"Change `src/auth.py:8` to:\n\n```python\n{FAKE}\n```", [S], 1),
        ("`src/auth.py:13` raises:\n\n```\nDenied: wrong password\n```", [S], 1),
        ("The request for `src/auth.py:11`:\n\n```json\n{}\n```", [S], 1),
        ("src/auth.py:1 binds localhost:8080, like https://example.invalid/a.py#L3. I will add new.py.", [S], 2),
    ],
)
def test_a_report_is_checked_as_agents_write_it(project, report, labels, unchecked):
    summary = Summary()
    verdicts = check_reports([("", report)], summary, str(project.path), CheckOptions())
    for verdict in verdicts:
        validate(verdict)
    assert ([verdict["verdict"] for verdict in verdicts], summary.counts["unchecked"]) == (labels, unchecked)


def test_a_report_with_nothing_to_check_does_not_pass(project):
    with pytest.raises(JevError, match="2 unchecked"):
        check_reports([("", "All is well. Ship it.")], Summary(), str(project.path), CheckOptions())


def test_the_command_says_where_and_how_much_it_checked(project):
    project.write({"report.md": "# Notes\n\nIt is fine.\nBut see src/auth.py:99.\n"})
    result = project.run("jev-check", "--from", "markdown", "report.md")
    assert [verdict["origin"] for verdict in result.of("verdict")] == [{"path": "report.md", "line": 4}]
    assert (result.status, result.summary["counts"]["unchecked"]) == (1, 2)


def test_a_report_given_as_requests_names_the_option(project):
    result = project.write({"report.md": "See src/auth.py:1.\n"}).run("jev-check", "report.md")
    assert result.status == 2 and "add --from markdown" in result.err


PIECES = [
    "`",
    "```",
    "\n",
    "\n\n",
    " ",
    "a.py",
    ":3",
    "-0",
    "#L1",
    "(",
    ")",
    "[x](",
    ". ",
    ":",
    "> ",
    "# ",
    "|",
    "line 2 of ",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_markdown_gives_parts_on_its_own_lines(text):
    assert all(1 <= part.line <= text.count("\n") + 1 and part.text.strip() for part in read_markdown(text))
