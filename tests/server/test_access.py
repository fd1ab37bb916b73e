import io
import os
import socket
import zipfile
from pathlib import Path

import pytest
from jev_server import KEY, JevServer, error

from jevkit.config.credentials import store_credential, stored_credentials
from jevkit.errors import JevError
from jevkit.server import listen as listen_module
from jevkit.server.listen import listen

TOKEN = "correct horse battery staple"


def test_an_address_beyond_loopback_needs_a_token_or_a_proxy(monkeypatch):
    # Nothing is opened: only the decision to open it is under test.
    monkeypatch.setattr(listen_module, "_bind", lambda address, port, family: address)
    for host in ("0.0.0.0", "::"):
        with pytest.raises(JevError, match=r"JEVKIT_SERVER_TOKEN.*--behind-proxy"):
            listen(host, 0, None, behind_proxy=False)
    assert listen("localhost", 0, None, behind_proxy=False).sockets == ["127.0.0.1"]
    assert listen("0.0.0.0", 0, None, behind_proxy=True).sockets == ["0.0.0.0"]
    monkeypatch.setenv("JEVKIT_SERVER_TOKEN", TOKEN)
    assert listen("0.0.0.0", 0, None, behind_proxy=False).access.token == TOKEN
    monkeypatch.setenv("JEVKIT_SERVER_TOKEN", "short")
    with pytest.raises(JevError, match="16 or more"):
        listen("0.0.0.0", 0, None, behind_proxy=False)


def test_a_port_in_use_is_one_line(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = folder.run("jev-serve", "--http", "--port", taken.getsockname()[1])
    assert result.status == 2 and result.err.endswith("Address already in use\n") and result.err.count("\n") == 1


def test_the_token_guards_all_but_health(serve, monkeypatch):
    monkeypatch.setenv("JEVKIT_SERVER_TOKEN", TOKEN)
    server = serve()
    paths = ("/", "/log", "/metrics", "/api/system/diagnostics", "/integrations/claude.zip", "/static/logo.svg")
    for wrong in ("", "Bearer", f"Bearer {TOKEN}x", "Basic !", TOKEN, f"Other {TOKEN}", "Bearer é".encode()):
        headers = {"Authorization": wrong}
        assert {server.http.get(path, headers=headers).status_code for path in paths} == {401}
        assert server.call(headers=headers).status_code == 401
    assert server.http.get("/health/ready").status_code == 200 and server.select() == []
    assert {server.http.get(path, auth=("anyone", TOKEN)).status_code for path in paths} == {200}
    assert server.call(headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200


def test_host_and_origin_are_checked(server, monkeypatch):
    def status(**headers):
        return server.call(headers=headers).status_code

    assert [status(host=host) for host in ("localhost:8080", "[::1]:1", "127.0.0.1")] == [200] * 3
    foreign = ("jev.example", "localhost.example", "127.0.0.1.example", "localhost/x", "x@localhost")
    assert {status(host=host) for host in foreign} == {421}
    assert status(origin=server.url) == 200
    assert {status(origin=origin) for origin in ("https://jev.example", "null", "http://127.0.0.1:1")} == {403}
    form = {"section": "Privacy", "log.store_content": "true"}
    assert server.http.post("/settings", data=form, headers={"Origin": "https://jev.example"}).status_code == 403
    monkeypatch.setenv("JEVKIT_SERVER_ALLOWED_HOSTS", "a.example, B.example")
    monkeypatch.setenv("JEVKIT_SERVER_PUBLIC_URL", "https://jev.example/mcp")
    assert [status(host="b.example:8080"), status(host="jev.example"), status(origin="https://jev.example")] == [
        200
    ] * 3


def test_bodies_are_limited(serve, monkeypatch):
    monkeypatch.setenv("JEVKIT_LIMITS_LINE_BYTES", "2000")
    server = serve()
    assert server.call(task="x" * 2000).status_code == 413
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    assert server.http.post("/settings", content=iter([b"x=" + b"x" * 1500] * 2), headers=headers).status_code == 413


def test_every_response_has_the_security_headers(server):
    refused = server.http.get("/", headers={"Host": "jev.example"})
    for response in (*map(server.http.get, ("/", "/nowhere", "/metrics", "/static/logo.svg")), server.call(), refused):
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert (response.headers["X-Frame-Options"], response.headers["X-Content-Type-Options"]) == ("DENY", "nosniff")
        assert "Referrer-Policy" in response.headers and "Permissions-Policy" in response.headers


def test_a_saved_key_never_goes_to_a_new_endpoint(serve, jev):
    store_credential("typesafe", KEY, jev.url)
    server = serve()
    with JevServer(key="the-other-key") as other:
        form = {"provider": "typesafe", "url": other.url, "key": ""}
        assert "never sent to a new endpoint" in server.http.post("/settings/key", data=form).text
        assert server.decide()["success"] and (len(jev.requests), other.requests) == (1, [])
        server.http.post("/settings/key", data=form | {"key": other.key})
        assert server.decide()["success"]
        assert [request.headers["Authorization"] for request in other.requests] == ["Bearer the-other-key"]
    server.http.post("/settings/key", data=form | {"remove": ""})
    assert stored_credentials() == {}


def test_nor_does_a_key_from_the_environment(server, jev, monkeypatch):
    with JevServer() as other:
        refused = server.http.post("/settings/key", data={"provider": "typesafe", "url": other.url, "key": "mine"})
        assert refused.status_code == 400 and "unset TYPESAFE_API_KEY" in refused.text
        # With a URL in the environment, choosing a provider would choose which key is sent there.
        monkeypatch.setenv("JEVKIT_BASE_URL", other.url)
        monkeypatch.setenv("JEVKIT_API_KEY", "for-the-other")
        server.http.post("/settings", data={"section": "Provider", "remote.provider": "typesafe"})
        server.decide()
        assert [request.headers["Authorization"] for request in other.requests] == ["Bearer for-the-other"]


def test_no_key_reaches_the_log_a_backup_a_page_a_metric_or_a_zip(start, jev, folder, log_path):
    # None of these looks like a secret, so only knowing them can hide them.
    jev.key, spare, stored = "plainwordkey", "anotherplainone", "keptondiskonly"
    secrets = (jev.key, spare, stored, TOKEN, "ghp_" + "aB3dE6gH9" * 4)
    store_credential("defapi", stored)
    env = {"TYPESAFE_API_KEY": jev.key, "OPENROUTER_API_KEY": spare, "JEVKIT_SERVER_TOKEN": TOKEN}
    server = start(env=os.environ | jev.env | env | {"JEVKIT_LOG_STORE_CONTENT": "1"})
    server.http.headers["Authorization"] = f"Bearer {TOKEN}"
    for secret in secrets:
        arguments = {
            "task": f"use {secret} here",
            "options": {secret: secret, "b": None},
            "metadata": {"project": secret},
        }
        assert server.decide("jev_pick_strategy", {"X-Jev-Caller": secret}, **arguments)["success"]
    jev.fault = lambda received: error(401, "authentication_error", f"bad: {received.headers['Authorization']}")
    assert not server.decide()["success"]

    pages = ("/", "/agents", "/log", *(f"/log/{n}" for n in range(1, 7)), "/settings", "/system", "/metrics", "/health")
    seen = [server.http.get(page).raise_for_status().content for page in pages]
    for path in ("/api/system/diagnostics", "/integrations/codex.zip"):
        archive = zipfile.ZipFile(io.BytesIO(server.http.get(path).content))
        seen += [archive.read(name) for name in archive.namelist()]
    backup = folder.path / folder.run("jev", "backup").out.strip()
    seen += [file.read_bytes() for file in (backup, log_path, Path(f"{log_path}-wal"))] + [server.stderr.encode()]
    assert b"use [secret] here" in backup.read_bytes()
    assert [secret for secret in secrets if any(secret.encode() in content for content in seen)] == []
