"""What no proof settles goes to Jev. The stand-in's answers are scripted."""

import pytest
from jev_server import JevServer, error

from jevkit.check.claims import CheckOptions, check_requests
from jevkit.judge.options import RemoteOptions
from jevkit.records import Summary

CLAIM = "Sessions expire after the timeout."
ALLOWED = RemoteOptions(allow_remote=True, no_cache=True)


@pytest.fixture
def server(monkeypatch):
    with JevServer() as server:
        yield server.use(monkeypatch)


def check_all(project, requests):
    return check_requests(requests, Summary(), str(project.path), CheckOptions(ALLOWED))


@pytest.mark.parametrize(
    ("answer", "threshold", "label"),
    [
        ({"supports": 0.8, "says_nothing": 0.2}, None, "supported"),
        ({"supports": 0.79, "says_nothing": 0.21}, None, "unresolved"),
        ({"supports": 0.79, "says_nothing": 0.21}, 0.7, "supported"),
        ("contradicts", None, "contradicted"),
        ("mixed", None, "mixed"),
        ("says_nothing", None, "unresolved"),
    ],
)
def test_an_answer_settles_a_claim_from_the_threshold(check, server, answer, threshold, label):
    server.answer = lambda state, question: answer
    verdict = check(CLAIM, "src/auth.py:6-8", remote=ALLOWED, threshold=threshold)
    assert (verdict["verdict"], verdict["by"]) == (label, "none" if label == "unresolved" else "jev")
    assert check.summary.status == (label != "supported")


def test_jev_names_the_deciding_excerpt(check, server):
    server.answer = lambda state, question: "E2" if "E2" in question["criteria"] else "supports"
    verdict = check(CLAIM, "src/auth.py:1", "src/auth.py:8", remote=ALLOWED)
    assert (verdict["evidence"], verdict["lines"][0]["text"]) == (["e2"], "    return age > TIMEOUT")


def test_nothing_is_sent_without_need_evidence_or_consent(project, check, server):
    project.write({".env": "A=1\n"})
    assert check("`TIMEOUT` is 30.", "src/auth.py", remote=ALLOWED)["by"] == "proof"
    for evidence in ([], [("src/auth.py:8", "return False")], [(".env", "A=1")]):
        assert check(CLAIM, *evidence, remote=ALLOWED)["verdict"] == "unresolved"
    assert "no consent" in check(CLAIM, "src/auth.py")["reason"]
    assert check(CLAIM, "src/auth.py", remote=None)["verdict"] == "unresolved"
    assert server.requests == []


def test_text_from_elsewhere_goes_marked_and_masked(check, server):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    verdict = check(CLAIM, ("CI log", f"expired; token {token}"), ("src/auth.py", "made_up()"), remote=ALLOWED)
    assert '"unverified":true' in server.questions[0]["instructions"]
    assert token not in server.text + str(verdict) and "made_up" not in server.text
    assert (verdict["by"], "unverified" in verdict["reason"]) == ("jev", True)


def test_many_small_requests_share_one(project, server):
    requests = [
        {"claims": [{"id": "c", "text": f"{CLAIM} ({number})"}], "evidence": [{"id": "e", "source": "src/auth.py"}]}
        for number in range(30)
    ]
    assert {verdict["verdict"] for verdict in check_all(project, requests)} == {"supported"}
    assert len(server.requests) == 1


def test_shared_evidence_is_sent_once(project, server):
    claims = [{"id": str(number), "text": f"{CLAIM} ({number})"} for number in range(40)]
    check_all(project, [{"claims": claims, "evidence": [{"id": "e", "source": "src/auth.py"}]}])
    assert (len(server.requests), server.text.count("compare_digest")) == (1, 1)


def test_evidence_too_long_for_one_reading_is_split(project, check, server):
    project.write({"long.py": "".join(f"step_{number}(with_some_arguments)\n" for number in range(6000))})
    stances = {"step_0(": "supports", "step_5999(": "contradicts"}
    server.answer = lambda state, question: (
        next((stance for word, stance in stances.items() if word in f"{state}{question}"), "says_nothing")
        if "supports" in question["criteria"]
        else "E1"
    )
    assert check(CLAIM, "long.py", remote=ALLOWED)["verdict"] == "mixed"
    assert all(request.status == 200 for request in server.requests)


def test_find_sends_what_search_finds(check, server):
    verdict = check("A wrong password is denied.", remote=ALLOWED, find=True)
    assert (verdict["verdict"], verdict["lines"][0]["path"]) == ("supported", "src/auth.py")
    assert "compare_digest" in server.text


def test_a_provider_error_fails_closed(check, server):
    server.fault = lambda received: error(401, "authentication_error", "The key is wrong.")
    verdict = check(CLAIM, "src/auth.py", remote=ALLOWED, fail_on="contradicted")
    assert (verdict["verdict"], check.summary.status) == ("unresolved", 2)
    assert "The key is wrong" in verdict["reason"]


def test_a_cap_is_an_error_unless_part_will_do(check, server):
    for allow_partial, status in ((False, 2), (True, 1)):
        verdict = check(CLAIM, "src/auth.py", remote=ALLOWED._replace(max_tokens=1, allow_partial=allow_partial))
        assert (verdict["verdict"], check.summary.status, check.summary.complete) == ("unresolved", status, False)
    assert server.requests == []
