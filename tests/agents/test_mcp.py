import asyncio
import fcntl
import gc
import json
import os
import re
import subprocess
import threading
from pathlib import Path

import mcp_types as types
import pytest
from jev_server import JevServer
from jsonschema import Draft202012Validator
from mcp import Client, MCPError, StdioServerParameters
from support import Repo

from jevkit import progress
from jevkit.agents import tools
from jevkit.agents.catalogue import CODE_TOOLS
from jevkit.agents.decision_tools import decision_tools
from jevkit.agents.mcp import build_server
from jevkit.agents.tools import Judging
from jevkit.config.folders import cache_folder
from jevkit.graph.questions import QUESTIONS
from jevkit.index.store import Index
from jevkit.judge.options import RemoteOptions

PROJECT = {
    "app/session.py": """
        TTL = 60


        def is_expired(session, now):
            return now - session.started > TTL


        def load(store, key, now):
            session = store.get(key)
            return None if is_expired(session, now) else session
        """,
    "docs/usage.md": "# Usage\n\nSessions are loaded by key.\n",
    "docs/tool.py": "from app.session import load\ndef show(): return load('loaded by key')\n",
    ".env": "TOKEN=hunter2\n",
    ".gitignore": "local.py\n",
    "app/local.py": "session_expired = 'hunter2'\n",
}
SEARCH = ("semantic_search_code", {"query": "is the session expired"})
CALLS = {
    SEARCH[0]: (SEARCH[1], "def is_expired"),
    "code_graph": ({"command": "who-calls", "symbol": "is_expired"}, "load app/session.py:8"),
    "open_code": ({"locations": ["app/session.py:5"]}, "def is_expired"),
    "check_claims": (
        {"claims": [{"id": "c", "assert": {"type": "calls", "subject": "load", "callee": "is_expired"}}]},
        "1 supported",
    ),
}
OUTSIDE = [{"id": source, "source": source} for source in ("../docs/usage.md", "link/usage.md:3", "local.py:1")]
MANY = {f"r{number}.py": f"def retry_{number}():\n" + "    retry('with backoff')\n" * 40 for number in range(12)}


@pytest.fixture
def project(repo):
    return repo.write(PROJECT)


def server_for(*roots, **remote):
    return build_server([str(root) for root in roots], Judging(RemoteOptions(**remote)))


def session(server, script, **options):
    async def run():
        async with Client(server, **options) as client:
            return await script(client)

    return asyncio.run(run())


async def ask(client, name, arguments, **options):
    """The answer's text, marked when it is a tool error."""
    result = await client.call_tool(name, arguments, **options)
    return "ERROR " * result.is_error + result.content[0].text


def call(root, name, arguments, **remote):
    return session(server_for(root, **remote), lambda client: ask(client, name, arguments))


class Wire:
    """A real jev-serve, spoken to line by line."""

    def __init__(self, cwd, **env):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(["jev-serve"], cwd=cwd, env=os.environ | env, text=True, **pipes)
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
        self.request("initialize", hello)
        self.send({"method": "notifications/initialized"})

    def send(self, message):
        print(json.dumps({"jsonrpc": "2.0"} | message), file=self.process.stdin, flush=True)

    def request(self, method, params):
        self.send({"id": 1, "method": method, "params": params})
        return json.loads(self.process.stdout.readline())["result"]

    def call(self, name, arguments):
        return self.request("tools/call", {"name": name, "arguments": arguments})["content"][0]["text"]

    def close(self):
        rest, _ = self.process.communicate(timeout=60)
        return self.process.returncode, rest


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_client_lists_and_calls_every_tool_in_its_root(project, tmp_path, mode):
    spaced = project.path.rename(tmp_path / "my projé")

    async def roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=spaced.as_uri())])

    async def script(client):
        listed = (await client.list_tools()).tools
        assert {tool.name for tool in listed} == CALLS.keys()
        assert all(tool.annotations.read_only_hint and len(tool.description) < 600 for tool in listed)
        for name, (arguments, expected) in CALLS.items():
            text = await ask(client, name, arguments)
            assert text.startswith(f"root: {spaced}\n") and expected in text

    launch = StdioServerParameters(command="jev-serve", cwd="/", env=dict(os.environ))
    session(launch, script, mode=mode, list_roots_callback=roots)


def test_it_scans_nothing_until_asked_writes_only_json_rpc_and_leaves_no_lock(folder):
    folder.write(PROJECT | {"damaged.py": b"expired = '\xe9'\n"})
    with JevServer() as provider:
        wire = Wire(folder.path, JEVKIT_ALLOW_REMOTE="1", **provider.env)
        assert wire.request("tools/list", {})["tools"]
        assert not os.path.exists(cache_folder()) and not provider.requests
        text = wire.call(*SEARCH)
    assert text.startswith(f"root: {folder.path}\n") and "note: damaged.py: not valid UTF-8" in text
    assert wire.close() == (0, "")
    [lock] = Path(cache_folder()).glob("index/*.lock")
    with lock.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_decision_tools_appear_only_when_asked_for(project):
    launch = StdioServerParameters(command="jev-serve", args=["--decisions"], cwd=project.path, env=dict(os.environ))
    listed = session(launch, lambda client: client.list_tools())
    assert {tool.name for tool in listed.tools} > {*CALLS, "jev_route_task"}


def test_schemas_keep_to_what_every_models_api_takes():
    for tool in [*CODE_TOOLS.values(), *(tool.definition for tool in decision_tools(RemoteOptions()))]:
        Draft202012Validator.check_schema(tool.input_schema)
        assert not re.search(r'"type": \[|"(pattern|allOf|oneOf|if|\$ref)":', json.dumps(tool.input_schema)), tool.name
    asking = Draft202012Validator(tool.input_schema)
    questions = {"q": {"type": "choice", "instructions": "Who?", "criteria": {"app": "the code", "network": "wires"}}}
    assert asking.is_valid({"state": {"error": 502}, "questions": questions})
    assert not asking.is_valid({"state": "x", "questions": {"q": {"type": "poll", "instructions": "Who?"}}})


def test_a_reference_that_the_client_left_unexpanded_is_no_key(folder):
    wire = Wire(folder.write(MANY).path, TYPESAFE_API_KEY="${env:TYPESAFE_API_KEY}", JEVKIT_CONFIG="${JEVKIT_CONFIG:-}")
    assert "no key" in wire.call(SEARCH[0], {"query": "retry with backoff"}) and wire.close() == (0, "")


def test_a_home_folder_is_served_only_when_named(isolated, monkeypatch):
    monkeypatch.chdir(Repo(isolated).write(PROJECT).path)
    text = session(build_server(None, Judging(RemoteOptions())), lambda client: ask(client, *SEARCH))
    assert text.startswith("ERROR") and "--root" in text and not os.path.exists(cache_folder())
    assert "def is_expired" in call(isolated, *SEARCH)


def test_the_server_and_a_command_both_see_an_edit(project):
    async def script(client):
        await ask(client, *SEARCH)
        assert project.run("jev", "cache", "clear").status == project.run("jev-search", "session").status == 0
        project.write({"app/session.py": "def has_lapsed(session):\n    return session.expired\n"})
        return await ask(client, *SEARCH)

    text = session(server_for(project.path), script)
    assert "has_lapsed" in text and "is_expired" not in text
    assert text == f"root: {project.path}\n" + project.run("jev-search", SEARCH[1]["query"]).out


def test_an_answer_fits_its_budget_and_its_pack_gives_the_rest(repo):
    text = call(repo.write(MANY).path, SEARCH[0], {"query": "retry with backoff"})
    assert len(text.encode()) <= 8000 and "retry_9():" not in text
    ending = re.search(r"jev expand \w+", text)[0]
    assert "retry_9():" in call(repo.path, "open_code", {"pack": ending, "budget_bytes": 20000})
    assert "ERROR" in call(Repo(repo.path / "inner").path, "open_code", {"pack": ending})


def test_every_graph_question_is_offered_and_answers_as_the_command_does(project):
    assert CODE_TOOLS["code_graph"].input_schema["properties"]["command"]["enum"] == list(QUESTIONS)
    text = call(project.path, "code_graph", {"command": "path", "symbol": "show", "to": "is_expired"})
    command = project.run("jev-graph", "path", "--from", "show", "--to", "is_expired")
    assert text == f"root: {project.path}\n{command.out}" and "load" in text


def test_packs_give_the_rest_of_a_long_graph_answer_each_result_once(repo):
    callers = "".join(f"def caller_{number}():\n    return target({number})\n" for number in range(300))

    async def script(client):
        answers = [await ask(client, "code_graph", {"command": "who-calls", "symbol": "target", "to": ""})]
        while pack := re.search(r"jev expand (\w+)", answers[-1]):
            answers.append(await ask(client, "open_code", {"pack": pack[1], "items": [], "trace": None}))
        return answers

    answers = session(server_for(repo.write({"a.py": "def target(number): ...\n" + callers}).path), script)
    assert 1 < len(answers) < 5 and all(len(text.encode()) <= 8000 and "Callers of target" in text for text in answers)
    assert sorted(map(int, re.findall(r"return target\((\d+)", "".join(answers)))) == list(range(300))


def test_no_call_leaves_an_index_open(project):
    def open_indexes():
        return sum(type(thing) is Index for thing in gc.get_objects())

    gc.collect()
    before = open_indexes()
    for name, (arguments, _) in CALLS.items():
        tools.answer(name, arguments, str(project.path), Judging(RemoteOptions()), "")
        assert open_indexes() == before, name


def test_a_traceback_and_ranges_open_as_exact_lines(project):
    trace = 'Traceback:\n  File "/srv/app/session.py", line 10, in load\nKeyError'
    assert "8  def load(store, key, now):" in call(project.path, "open_code", {"trace": trace})
    text = call(project.path, "open_code", {"locations": ["app/session.py#L1-L1", f"{project.path}/docs/usage.md"]})
    assert "TTL = 60" in text and "def " not in text and "Sessions are loaded" in text


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        (SEARCH[0], {"query": "sessions usage", "path": ".."}),
        (SEARCH[0], {"query": "sessions usage", "path": "link"}),
        (SEARCH[0], {"query": "sessions usage", "root": ".."}),
        (SEARCH[0], {"query": "sessions usage", "globs": ["../**"]}),
        (SEARCH[0], {"query": "session expired"}),
        ("open_code", {"locations": ["../docs/usage.md", "link/usage.md:3", "local.py", "../.env"]}),
        ("code_graph", {"command": "brief", "symbol": "../docs/tool.py:2"}),
        ("code_graph", {"command": "who-calls", "symbol": "load", "code": True}),
        ("open_code", {"trace": "../docs/usage.md:3: x\nlink/usage.md:3: x\nlocal.py:1: x"}),
        ("check_claims", {"claims": [{"id": "c", "text": "It contains `Sessions`."}], "evidence": OUTSIDE}),
        (
            "check_claims",
            {"claims": [{"id": "c", "assert": {"type": "contains", "text": "Sessions", "path": "../docs"}}]},
        ),
    ],
)
def test_no_argument_reaches_outside_the_root_or_into_an_ignored_file(project, name, arguments):
    (project.path / "app/link").symlink_to("../docs")
    text = call(project.path / "app", name, arguments)
    assert "root" in text and "loaded by key" not in text and "hunter2" not in text


@pytest.mark.parametrize(
    ("name", "arguments", "advice"),
    [
        (SEARCH[0], {"question": "x"}, "takes query, path"),
        (SEARCH[0], {"query": "x" * 5000}, "maxLength = 4000"),
        (SEARCH[0], {"query": " "}, "query"),
        (SEARCH[0], {"query": "x", "path": "a\0b"}, "no such file"),
        ("code_graph", {"command": "callers", "symbol": "load"}, "who-calls"),
        ("code_graph", {"command": "path", "symbol": "load"}, "needs `to`"),
        ("open_code", {}, "give locations"),
        ("open_code", {"pack": "0123456789"}, "search again"),
        ("open_code", {"locations": ["app/session.py:99"]}, "has lines 1 to 10"),
        ("check_claims", {"claims": [{"id": "c", "assert": {"type": "calls"}}]}, "callee"),
    ],
)
def test_a_failure_is_a_short_tool_error_that_says_what_to_do(project, name, arguments, advice):
    text = call(project.path, name, arguments)
    assert text.startswith(f"ERROR root: {project.path}\n") and advice in text and len(text) < 400


def test_a_crash_is_a_tool_error_too(project, monkeypatch):
    monkeypatch.setitem(tools.WORK, SEARCH[0], lambda *_, **__: 1 / 0)
    assert re.fullmatch(r"ERROR root: .*\nZeroDivisionError.*use grep.*", call(project.path, *SEARCH))


def test_one_of_several_roots_is_chosen_by_name_and_no_roots_mean_no_code_tools(project, tmp_path):
    other = Repo(tmp_path / "other").write({"b.py": "def session_expired_elsewhere(): ...\n"})
    text = session(server_for(project.path, other.path), lambda c: ask(c, SEARCH[0], SEARCH[1] | {"root": "other"}))
    assert text.startswith(f"root: {other.path}; also served: {project.path}\n") and "elsewhere" in text

    async def script(client):
        assert (await client.list_tools()).tools == []
        with pytest.raises(MCPError, match="there is no tool"):
            await ask(client, *SEARCH)

    session(server_for(), script)


def test_code_goes_to_jev_only_with_consent(repo, monkeypatch):
    search = (SEARCH[0], {"query": "retry with backoff"})
    with JevServer() as provider:
        provider.use(monkeypatch)
        assert "no consent" in call(repo.write(MANY).path, *search) and not provider.requests
        assert "Jev 0.90" in call(repo.path, *search, allow_remote=True) and "retry_0" in provider.text


def test_a_server_without_jev_sends_nothing_even_with_consent(project, monkeypatch):
    request = {
        "claims": [{"id": "c", "text": "Old sessions are dropped."}],
        "evidence": [{"id": "e", "source": "app/session.py"}],
    }
    server = build_server([str(project.path)], Judging(RemoteOptions(allow_remote=True), "lexical"))
    with JevServer() as provider:
        provider.use(monkeypatch)
        assert "1 unresolved" in session(server, lambda client: ask(client, "check_claims", request))
        assert not provider.requests
        assert "ERROR" not in call(project.path, "check_claims", request, allow_remote=True) and provider.requests


def test_work_that_outlasts_a_call_reports_progress_and_goes_on(project, monkeypatch):
    search, may_finish, runs, reports = tools.WORK[SEARCH[0]], threading.Event(), [], []

    def slow(*arguments, **named):
        runs.append("started")
        progress.report("indexing", 3, 10)
        may_finish.wait(60)
        runs.append("finished")
        return search(*arguments, **named)

    async def note(done, total, message):
        reports.append(message)

    async def script(client):
        monkeypatch.setenv("JEVKIT_MCP_CALL_SECONDS", "1.2")
        first = await ask(client, *SEARCH, progress_callback=note)
        assert first.startswith("ERROR") and "indexing: 3 of 10" in first and "call again" in first
        monkeypatch.delenv("JEVKIT_MCP_CALL_SECONDS")
        may_finish.set()
        return await ask(client, *SEARCH)

    monkeypatch.setitem(tools.WORK, SEARCH[0], slow)
    assert "def is_expired" in session(server_for(project.path), script)
    assert "indexing: 3 of 10" in reports and runs == ["started", "finished"] * 2


def test_calls_made_at_once_on_a_new_index_all_answer(project):
    async def script(client):
        return await asyncio.gather(*(ask(client, name, arguments) for name, (arguments, _) in [*CALLS.items()] * 6))

    for text, (_, expected) in zip(session(server_for(project.path), script), [*CALLS.values()] * 6, strict=True):
        assert text.startswith("root: ") and expected in text
