import asyncio
import json
import sqlite3
from contextlib import closing

import httpx
import pytest
from jev_server import error
from mcp import Client
from mcp_types import Implementation
from prometheus_client.parser import text_string_to_metric_families
from support import validate
from team_server import MCP_HEADERS, tool_call

from jevkit.decide.questions import DECISIONS
from jevkit.server.metrics import MOST_CALLERS


def samples(server, name):
    families = text_string_to_metric_families(server.http.get("/metrics").text)
    return [sample for family in families for sample in family.samples if sample.name == name]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_client_gets_a_decision(server, mode):
    async def session():
        async with Client(server.mcp_url, mode=mode, client_info=Implementation(name="ide", version="7")) as client:
            return await client.list_tools(), await client.call_tool("jev_rate_complexity", {"task": "rename x"})

    listing, result = asyncio.run(session())
    assert [tool.name for tool in listing.tools] == [decision.tool for decision in DECISIONS.values()]
    assert json.loads(result.content[0].text) == result.structured_content
    validate({"kind": "decision"} | result.structured_content)
    [row] = server.select()
    assert (row["id"], row["tool"], row["answer"]) == (
        result.structured_content["id"],
        "jev_rate_complexity",
        "trivial",
    )
    # Only the newer protocol names the client in every request.
    assert row["caller"] == ("ide" if mode == "auto" else "unknown")


def test_callers_are_named_by_header_or_metadata(server, jev):
    metadata = {"caller": "bot", "client_version": "2", "project": "shop", "repository": "a/b", "session_id": "s1"}
    server.decide(task="t", metadata=metadata)
    server.decide(task="t", metadata=metadata, headers={"X-Jev-Caller": "Zoë".encode()})
    server.decide(task="t", metadata={"caller": "a\nb" + "c" * 500, "project": 5})
    first, second, third = server.select()
    assert metadata.items() <= first.items() and second["caller"] == "Zoë"
    assert third["caller"] == "a\\nb" + "c" * 97
    assert "shop" not in jev.text


def test_with_the_provider_down_everything_keeps_serving(server, jev):
    assert server.decide()["success"] and server.http.get("/health").json()["status"] == "ok"
    jev.fault = lambda received: error(503, "down", headers={"retry-after-ms": "1"})
    result = server.call().json()["result"]
    failure = result["structuredContent"]["error"]
    assert (result["isError"], failure["type"], failure["retryable"]) == (False, "JEV_UNAVAILABLE", True)
    for path in ("/health", "/health/ready"):
        assert server.http.get(path).raise_for_status().json()["status"] == "degraded"
    assert server.http.get("/health/live").json() == {"status": "ok"}
    assert "503" in server.http.get("/system").text and samples(server, "jevai_upstream_up")[0].value == 0
    jev.fault = None
    assert server.decide()["success"] and server.http.get("/health").json()["status"] == "ok"


def test_bad_arguments_are_the_agents_error_and_no_sign_of_ill_health(server):
    result = server.call(task=["my private words"]).json()["result"]
    assert result["isError"] and result["structuredContent"]["error"]["type"] == "INVALID_INPUT"
    assert server.http.get("/health").json()["status"] == "ok" and "private" not in str(server.select())


def test_a_locked_log_never_fails_a_decision(server):
    server.decide()
    with closing(sqlite3.connect(server.log)) as other:
        other.execute("BEGIN IMMEDIATE")
        result = server.decide()
    assert result["success"] and "id" not in result
    assert samples(server, "jevai_log_failures_total")[0].value == 1
    assert "id" in server.decide()


def test_a_damaged_log_never_fails_a_decision(serve, jev, log_path, monkeypatch):
    jev.use(monkeypatch)
    log_path.write_bytes(junk := b"not a database" * 99)
    server = serve()
    assert server.decide()["success"]
    assert server.http.get("/health").json()["checks"] == {"provider": "ok", "log": "degraded"}
    assert [server.http.get(path).status_code for path in ("/", "/system", "/api/system/diagnostics")] == [
        503,
        200,
        200,
    ]
    assert log_path.read_bytes() == junk


def test_broken_settings_are_reported_and_stop_nothing(server, isolated):
    (folder := isolated / ".config/jevkit").mkdir(parents=True)
    (folder / "settings.toml").write_text("[decide\n")
    assert "not valid TOML" in server.decide()["error"]["message"]
    assert server.http.get("/health").json()["status"] == "degraded"
    assert "not valid TOML" in server.http.get("/system").raise_for_status().text


def test_each_decision_takes_the_settings_of_its_own_time(server, isolated):
    assert server.decide()["success"]
    (folder := isolated / ".config/jevkit").mkdir(parents=True)
    (folder / "settings.toml").write_text("[log]\nstore_content = true\n")
    number = server.decide()["id"]
    (folder / "settings.toml").unlink()
    assert server.decide()["success"]
    assert [row["id"] for row in server.select("SELECT id FROM contents")] == [number]


def test_metrics_have_the_families_and_bounded_labels(server):
    for number in range(MOST_CALLERS + 5):
        server.decide(headers={"X-Jev-Caller": f'agent "{number}\\'})
        server.http.request(f"M{number}", f"/nowhere/{number}")
    server.http.get("/log/1")
    calls = {sample.labels["caller"]: sample.value for sample in samples(server, "jevai_requests_total")}
    assert (len(calls), calls['agent "0\\'], calls["other"]) == (MOST_CALLERS + 1, 1, 5)
    requests = {
        (sample.labels["method"], sample.labels["route"]) for sample in samples(server, "jevai_http_requests_total")
    }
    assert requests == {
        *(("GET", route) for route in ("/health/live", "/log/{number}", "/metrics")),
        ("POST", "/mcp"),
        ("other", "other"),
    }
    for name in (
        "requests_success_total request_duration_seconds_count http_duration_seconds_count active_clients upstream_up "
        "database_size_bytes input_tokens_total cost_dollars_total"
    ).split():
        assert sum(sample.value for sample in samples(server, f"jevai_{name}")) > 0, name


def test_the_mcp_port_serves_nothing_else(serve):
    server = serve(mcp_port=0)
    with httpx.Client(base_url=server.mcp_url.removesuffix("/mcp"), trust_env=False) as http:
        assert "result" in http.post("/mcp", content=tool_call(), headers=MCP_HEADERS).json()
        assert {http.get(path).status_code for path in ("/", "/settings", "/metrics", "/health")} == {404}


def test_code_is_searched_only_in_roots_named_at_start(start, repo):
    repo.write(
        {"served/retry.py": "def retry_with_backoff():\n    pass\n", "private/retry.py": "def retry_secret(): ...\n"}
    )
    with start(cwd=repo.path) as server:
        assert "no tool" in server.call("semantic_search_code", query="retry").json()["error"]["message"]
    server = start("--root", "served", cwd=repo.path)
    assert "retry_with_backoff" in (found := server.call("semantic_search_code", query="retry").text)
    outside = server.call("semantic_search_code", query="retry", root=str(repo.path)).text
    assert "retry_secret" not in found + outside
