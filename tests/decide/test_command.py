import asyncio
import json
import os

import pytest
from jev_server import JevServer, error
from mcp import Client, StdioServerParameters
from support import json_lines

from jevkit.decide.questions import DECISIONS


@pytest.fixture
def jev(monkeypatch):
    with JevServer() as server:
        yield server.use(monkeypatch)


def routes(count):
    return json_lines(*({"decision": "route", "task": f"task {number}"} for number in range(count)))


def test_text_shows_the_answer_and_keeps_control_characters_off_the_terminal(folder, jev):
    jev.answer = lambda state, question: {"patch": 0.3, "redo\x1b": 0.7}
    result = folder.run("jev-decide", "strategy", "fix it", "--option", "patch=a small fix", "--option", "redo\x1b")
    assert result.out == "strategy: redo\\x1b  [agent_decides, confidence 0.40]\n  redo\\x1b 0.70, patch 0.30\n"
    assert jev.questions[0]["criteria"] == {"patch": "a small fix", "redo\x1b": "redo\x1b"}


def test_a_dash_reads_the_task_from_standard_input(folder, jev):
    assert folder.run("jev-decide", "route", "-", stdin="fix the café\r\n".encode("utf-16")).status == 0
    for data, cause in ((b"caf\xe9 au lait", "UTF-8"), (b"x" * 600_000, "decide.request_bytes")):
        assert cause in folder.run("jev-decide", "route", "-", stdin=data).err
    assert [request.body["state"] for request in jev.requests] == [{"task": "fix the café"}]


def test_jev_render_shows_answers_and_failures(folder, jev):
    result = folder.sh("jev-decide bulk | jev-render", stdin=routes(1) + json_lines({"decision": "route", "id": "b"}))
    assert result.status == 2 and result.out.startswith("1 route\n  route: bug_fix  [follow")
    assert "\nb route: INVALID_INPUT, line 2" in result.out


def test_ask_writes_a_record_and_a_summary(folder, jev):
    result = folder.sh(
        "jev-decide ask 'disk full' --noul Urgent? --choice Who? 'app, ops' --score Bad? low,high --json"
    )
    [decision] = result.of("decision")
    answers = {name: answer["answer"] for name, answer in decision["answers"].items()}
    assert answers == {"Urgent?": "yes", "Who?": "app", "Bad?": "low"}
    assert (result.status, result.summary["counts"]["tokens"]) == (0, decision["usage"]["input_tokens"])


def test_without_a_key_a_dry_run_works_and_a_decision_fails(folder):
    shown = folder.run("jev-decide", "escalate", "deploy", "--attempt", "retried", "--dry-run")
    assert json.loads(shown.out)["state"] == {"task": "deploy", "attempts": ["retried"]}
    failed = folder.run("jev-decide", "complexity", "deploy")
    assert (failed.status, failed.out) == (2, "") and failed.err.startswith("jev-decide: no key")


def test_bulk_keeps_the_order_and_survives_bad_lines(folder, jev):
    jev.fault = lambda received: error(400, "max_tokens_exceeded") if "task 3" in received.text else None
    lines = routes(40) + '{"id":"x","decision":"route"}\nnonsense\n[1]\n{"id":"y","decision":"complexity","task":"t"}\n'
    result = folder.run("jev-decide", "bulk", stdin=lines)
    decisions = {decision["id"]: decision for decision in result.of("decision")}
    assert list(decisions) == [*range(1, 41), "x", 42, 43, "y"]
    assert [decisions[name]["error"]["type"] for name in (4, "x", 42)] == ["JEV_REJECTED", *["INVALID_INPUT"] * 2]
    assert decisions["x"]["error"]["message"].startswith("line 41: ") and decisions["y"]["success"]
    assert (result.status, result.summary["complete"], result.summary["counts"]["failed"]) == (2, False, 14)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_bulk_reads_files_as_windows_saves_them(folder, encoding):
    lines = '{"decision":"route","task":"réparer"}\r\n' * 2
    result = folder.run("jev-decide", "bulk", "--dry-run", stdin=lines.encode(encoding))
    assert [decision["request"]["state"] for decision in result.of("decision")] == [{"task": "réparer"}] * 2


def test_bulk_checks_its_caps_before_sending(folder, jev):
    refused = folder.run("jev-decide", "bulk", "--max-cost", "0.00005", stdin=routes(5))
    assert (refused.status, jev.requests) == (2, []) and "--max-cost" in refused.err
    partial = folder.run("jev-decide", "bulk", "--max-requests", "2", "--allow-partial", stdin=routes(5))
    assert (len(partial.of("decision")), len(jev.requests), partial.summary["stops"]) == (2, 2, ["max_requests"])


def test_on_stdio_the_tools_appear_only_when_asked_for(folder, jev):
    async def session(*options):
        command = StdioServerParameters(command="jev-serve", args=list(options), env=dict(os.environ), cwd=folder.path)
        async with Client(command) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            return names, options and await client.call_tool("jev_route_task", {"task": "fix it"})

    (usual, _), (extended, result) = asyncio.run(session()), asyncio.run(session("--decisions"))
    assert extended - usual == {decision.tool for decision in DECISIONS.values()}
    assert result.structured_content["answers"]["route"]["answer"] == "bug_fix"
