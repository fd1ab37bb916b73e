import time
from contextlib import closing

import pytest
from github.github_server import GitHubServer, Reply, error, make, validate
from jsonschema import ValidationError

from jevkit.errors import JevError
from jevkit.github import client as client_module
from jevkit.github.client import GitHub
from jevkit.records import Summary

ISSUE = "repos/acme/shop/issues/1"


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr(client_module.time, "sleep", (waits := []).append)
    return waits


@pytest.fixture
def github(server):
    server.add(1, "Cart is empty", comments=[f"comment {number}" for number in range(250)])
    with closing(GitHub(Summary())) as github:
        yield github


@pytest.mark.usefixtures("server")
def test_the_description_refuses_a_reply_that_github_would_not_send():
    issue = {"$ref": "#/components/schemas/issue"}
    validate(make("issue"), issue)
    for fields in ({"number": "1"}, {"title": None}, {"state_reason": "bored"}):
        with pytest.raises(ValidationError):
            validate(make("issue", **fields), issue)


@pytest.mark.parametrize(("wanted", "sizes"), [(20, [20]), (100, [100]), (101, [100, 100]), (900, [100, 100, 50])])
def test_pages_follow_the_link_header(github, wanted, sizes):
    pages = list(github.pages(f"{ISSUE}/comments", wanted))
    assert list(map(len, pages)) == sizes
    assert len({item["id"] for page in pages for item in page}) == sum(sizes)


@pytest.mark.parametrize(
    ("refusal", "expected"),
    [
        (error(429, "slow down", retry_after=7, x_ratelimit_remaining=0, x_ratelimit_reset=2**31), [7]),
        (error(403, "You have exceeded a secondary rate limit", x_ratelimit_remaining=9), [60]),
        (error(502, "Bad Gateway"), [0.5]),
    ],
)
def test_waits_as_github_asks(server, github, waits, refusal, expected):
    server.script = [refusal]
    assert github.get(ISSUE)["title"] == "Cart is empty"
    assert waits == expected


def test_waits_until_the_primary_limit_resets(server, github, waits):
    server.script = [
        error(403, "API rate limit exceeded", x_ratelimit_remaining=0, x_ratelimit_reset=int(time.time()) + 50)
    ]
    github.get(ISSUE)
    assert len(waits) == 1 and 30 < waits[0] <= 50


def test_a_wait_past_the_allowance_is_an_error_with_no_further_request(server, github, waits):
    server.script = [error(429, "secondary rate limit")] * 3
    with pytest.raises(JevError, match=r"another 120 s.*--auth"):
        github.get(ISSUE)
    assert (waits, len(server.requests)) == ([60], 2)


def test_a_refusal_that_is_no_rate_limit_is_not_retried(server, github):
    server.script = [error(403, "Repository access blocked", x_ratelimit_remaining=50)]
    with pytest.raises(JevError, match="403: Repository access blocked"):
        github.get(ISSUE)
    assert len(server.requests) == 1


def test_a_redirect_is_followed_only_within_the_api(server, github):
    server.script = [Reply(301, {}, {"Location": f"{server.url}/{ISSUE}"})]
    assert github.get("repos/acme/old/issues/9")["number"] == 1
    with GitHubServer() as other:
        server.script = [Reply(301, {}, {"Location": f"{other.url}/{ISSUE}"})]
        with pytest.raises(JevError, match="not followed"):
            github.get(ISSUE)
        other.shutdown()
    assert not other.requests


def test_a_reply_over_the_limit_is_refused(github, monkeypatch):
    monkeypatch.setenv("JEVKIT_LIMITS_LINE_BYTES", "100")
    with pytest.raises(JevError, match=r"limits\.line_bytes"):
        github.get(ISSUE)


@pytest.mark.parametrize(("token", "message"), [("", "needs a token"), ("hunter2\nX: y", "no token has")])
def test_a_missing_or_malformed_token_is_named_and_not_shown(server, monkeypatch, token, message):
    monkeypatch.setenv("GH_TOKEN", token)
    with pytest.raises(JevError, match=message) as raised:
        GitHub(Summary(), auth=True)
    assert "hunter2" not in str(raised.value)
