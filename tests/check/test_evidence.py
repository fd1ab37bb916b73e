"""Citations are verified before anything is proved from them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jevkit.check.citations import Citation, parse_citation
from jevkit.check.files import File, flatten

CLAIM = "`TIMEOUT` is 30."
BODY = "age = clock(now) - session.started\nreturn age > TIMEOUT"


@pytest.mark.parametrize(
    "source", ["src/auth.py", "./src/auth.py:3", "src/auth.py:3:1", "src/auth.py:1-4", "src/auth.py#L1-L4"]
)
def test_evidence_is_read_from_its_source(check, source):
    verdict = check(CLAIM, source)
    assert (verdict["verdict"], verdict.get("citations")) == ("supported", None)


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        BODY.replace("\n", "\r\n\t"),
        "7: age = clock(now) - session.started\n8: return age > TIMEOUT",
        "def expired(session, now=None):\n    ...\n    return age > TIMEOUT",
    ],
)
def test_text_is_verified_as_agents_copy_it(check, text):
    verdict = check("These lines contain `age > TIMEOUT`.", ("src/auth.py:6-8", text))
    assert (verdict["verdict"], verdict.get("citations")) == ("supported", None)


@pytest.mark.parametrize("source", ["src/auth.py:1-2", "src/auth.py:8-9", "README.md:1", "src/gone.py:7-8"])
def test_moved_text_is_reported_with_its_lines(check, source):
    [cited] = check(CLAIM, (source, BODY))["citations"]
    assert (cited["state"], cited["path"], cited["start"], cited["end"]) == ("moved", "src/auth.py", 7, 8)


@pytest.mark.parametrize(
    "evidence",
    [
        ("src/auth.py:3", "TIMEOUT = 3"),
        ("src/gone.py:3", "TIMEOUT = 3"),
        ("src/auth.py:3", " "),
        "src/auth.py:99",
        "src/auth.py:0",
        "src/auth.py:4-2",
        "gone.py",
    ],
)
def test_what_is_not_found_settles_nothing(check, evidence):
    verdict = check("The cited lines contain `TIMEOUT = 3`.", evidence)
    assert (verdict["verdict"], verdict["citations"][0]["state"]) == ("unresolved", "not_found")


@pytest.mark.parametrize("source", ["build.log", "CI output", "https://example.invalid/a.py", "owner/name#12", ""])
def test_text_from_elsewhere_yields_no_proof(check, source):
    verdict = check("The evidence contains `TIMEOUT = 30`.", (source, "TIMEOUT = 30"), "src/auth.py:1")
    assert (verdict["verdict"], verdict["citations"][0]["state"]) == ("unresolved", "unverified")


@pytest.mark.parametrize(
    "source", [".env", "ignored.py", "private.py", "../outside.py", "link.py", "https://example.invalid/a.py"]
)
def test_excluded_and_outside_files_are_not_read(project, check, source):
    project.write(dict.fromkeys((".env", "ignored.py", "private.py", "../outside.py"), "TIMEOUT = 30\n"))
    project.write({".gitignore": "ignored.py\n", ".jevignore": "private.py\n"})
    (project.path / "link.py").symlink_to("../outside.py")
    verdict = check("The cited lines contain `TIMEOUT`.", source)
    assert (verdict["verdict"], verdict["citations"][0]["state"], verdict["lines"]) == ("unresolved", "refused", [])


def test_a_given_root_confines_the_evidence(project, check):
    assert check("README.md contains `login()`", "README.md")["verdict"] == "supported"
    assert check("README.md contains `login()`", "README.md", root=str(project.path / "src"))["verdict"] == "unresolved"


def test_a_secret_is_hidden_in_the_lines_and_the_reason(project, check):
    project.write({"keys.py": 'DB_PASSWORD = "x7Kq92mZp4Lw81Vt"\n'})
    verdict = check('`DB_PASSWORD` is "open".', "keys.py")
    assert verdict["verdict"] == "contradicted"
    assert "x7Kq92mZp4Lw81Vt" not in str(verdict)


PATHS = st.text(st.sampled_from("ab/._- é#"), min_size=1).map(lambda stem: f"x{stem}.py")
LINES = st.integers(1, 10**6)


@given(PATHS, LINES, LINES)
def test_every_spelling_of_a_citation_is_read_back(path, start, end):
    for source in (f"{path}:{start}-{end}", f"{path}#L{start}-L{end}", str(Citation(path, start, end))):
        assert parse_citation(source) == (path, start, end)
    assert parse_citation(path) == Citation(path)


@given(st.text(st.sampled_from("a.:#L-19٣ \0C(line")))
def test_any_source_is_a_path_and_perhaps_lines(source):
    cited = parse_citation(source)
    assert source.strip().startswith(cited.path)
    assert (cited.start is None) == (cited.end is None) == (cited.path == source.strip())


@given(st.lists(st.text(st.sampled_from("ab1. \t\x0cé")), min_size=1, max_size=6), st.data())
def test_a_files_own_lines_are_found_in_it(lines, data):
    file = File("a.txt", "\n".join(lines) + "\n")
    start = data.draw(st.integers(1, len(lines)))
    end = data.draw(st.integers(start, len(lines)))
    wanted = flatten("\n".join(lines[start - 1 : end]))
    found = list(file.occurrences(wanted, start, end))
    assert [(at.is_whole, flatten("\n".join(lines[at.start - 1 : at.end]))) for at in found] == [(True, wanted)] * bool(
        wanted
    )


def test_a_file_that_is_not_utf8_refutes_only_what_it_can_be_compared_with(project, check):
    project.write({"old.py": 'NAME = "clé"\n'.encode("latin-1")})
    assert check('`NAME` is "clé".', "old.py")["verdict"] == "unresolved"
    assert check("The cited lines contain `NAME = 3`.", "old.py")["verdict"] == "contradicted"
