"""Real programs from npm: the MCP Inspector, and each coding agent that is installed. No account is needed."""

import json
import shutil

import pytest
from jev_server import JevServer
from team_server import LocalTeamServer

from jevkit.agents.clients import TOKEN_VARIABLE

TASK = {"task": "fix the login"}
CLAIM = {"id": "c", "assert": {"type": "calls", "subject": "load", "callee": "is_expired"}}
CALLS = {
    "semantic_search_code": ({"query": "session expired"}, "def is_expired"),
    "code_graph": ({"command": "who-calls", "symbol": "is_expired"}, "load session.py:2"),
    "open_code": ({"locations": ["session.py:2"]}, "def load"),
    "check_claims": ({"claims": [CLAIM]}, "1 supported"),
    "jev_route_task": (TASK, '"answer":"bug_fix"'),
    "jev_pick_strategy": (TASK | {"options": ["patch", "rewrite"]}, '"answer":"patch"'),
    "jev_rate_complexity": (TASK, '"answer":"trivial"'),
    "jev_should_escalate": (TASK, '"answer":"yes"'),
    "jev_ask": ({"state": "502", "questions": {"q": {"type": "noul", "instructions": "Urgent?"}}}, '"answer":"yes"'),
}
# What each agent says of a server that it accepts. Codex lists one without connecting.
ACCEPTED = {"claude": "Connected", "codex": "enabled", "opencode": "connected", "gemini": "Connected"}


@pytest.fixture
def jev(monkeypatch):
    """The stand-in is also the proxy, and refuses whatever a program would send abroad."""
    with JevServer() as server:
        for name in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"):
            for spelling in (name, name.lower()):
                monkeypatch.setenv(spelling, "127.0.0.1,localhost" if name == "NO_PROXY" else server.url)
        for name in ("NODE_USE_ENV_PROXY", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "OPENCODE_DISABLE_MODELS_FETCH"):
            monkeypatch.setenv(name, "1")
        for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
            monkeypatch.delenv(name, raising=False)
        yield server


@pytest.mark.needs("mcp-inspector")
def test_the_inspector_lists_and_calls_every_tool(repo, jev):
    repo.write({"session.py": "def is_expired(session): ...\ndef load(session): return is_expired(session)\n"})
    server = {"command": "jev-serve", "args": ["--decisions"], "env": jev.env}
    repo.write({"servers.json": json.dumps({"mcpServers": {"jevkit": server}}), ".gitignore": "servers.json\n"})

    def inspect(*options):
        result = repo.run("mcp-inspector", "--cli", "--config", "servers.json", "--server", "jevkit", *options)
        assert result.status == 0 and "Warning" not in result.err, result.err
        return json.loads(result.out)

    assert [tool["name"] for tool in inspect("--method", "tools/list", "--strict")["tools"]] == list(CALLS)
    for name, (arguments, expected) in CALLS.items():
        result = inspect("--method", "tools/call", "--tool-name", name, "--tool-args-json", json.dumps(arguments))
        assert expected in result["content"][0]["text"]


@pytest.mark.parametrize("agent", ACCEPTED)
def test_an_agents_own_list_accepts_what_set_up_wrote(repo, jev, isolated, tmp_path, monkeypatch, agent):
    if not shutil.which(agent):
        pytest.skip(f"{agent} is not on PATH")
    monkeypatch.setenv(TOKEN_VARIABLE, "a-token-of-some-length")
    # The user's answers to "Do you trust this folder?"
    (isolated / ".claude.json").write_text(json.dumps({"projects": {str(repo.path): {"hasTrustDialogAccepted": True}}}))
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
    with LocalTeamServer(tmp_path / "decisions.db") as team:
        for options in ([], ["--url", team.mcp_url, "--token"]):
            assert repo.run("jev", "setup", "--client", agent, "--scope", "user", *options).status == 0
        result = repo.run(agent, "mcp", "list")
    listing = result.out + result.err
    assert "jev-serve" in listing and team.mcp_url in listing and listing.count(ACCEPTED[agent]) == 2, listing
