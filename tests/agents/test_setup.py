import json
import os
import pty
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import pytest

from jevkit.agents import jsonc
from jevkit.agents.clients import CLIENTS, LocalServer, TeamServer
from jevkit.agents.configs import starter_files
from jevkit.agents.instructions import LOCAL, block
from jevkit.agents.servers import team_server
from jevkit.agents.setup import Setup
from jevkit.config.consent import consented_roots
from jevkit.config.credentials import stored_credentials
from jevkit.errors import JevError
from jevkit.records import FAILED, Summary

SERVER = LocalServer("/opt/bin/jev-serve", ["--root", "/p"], ["TYPESAFE_API_KEY"])
START = "<!-- jevkit:start"

USED = {
    ".mcp.json": '{"mcpServers": {"other": {"command": "x"}}}',
    ".gemini/settings.json": """
        {
            // another tool's hook
            "hooks": {"AfterTool": [{"command": "lint // fast"}]},
            "mcpServers": {
                "other": {"command": "x"}, /* keep */
            },
        }
        """,
    ".codex/config.toml": '# mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x"\n\n# last words',
    "opencode.jsonc": "// nothing yet\n",
    ".cursor/mcp.json": '{\n\t"mcpServers": {\n\t}\n}',
    ".vscode/mcp.json": "{}",
    "CLAUDE.md": "# Rules\n\nNo newline at the end",
    "AGENTS.md": b"Caf\xe9 in Latin-1\n\n\n",
    "GEMINI.md": "",
}


def snapshot(folder):
    paths = (path for path in folder.rglob("*") if ".git" not in path.parts)
    return {
        str(path.relative_to(folder)): path.is_file() and (path.read_bytes(), path.stat().st_mode) for path in paths
    }


def add(project, *names, server=SERVER):
    setup = Setup(str(project.path), summary := Summary())
    for name in names or CLIENTS:
        setup.add(CLIENTS[name], server)
    list(setup.save())
    return summary


def remove(project, *names):
    setup = Setup(str(project.path), summary := Summary())
    setup.remove([CLIENTS[name] for name in names or CLIENTS])
    list(setup.save())
    return summary


def read(project, name):
    return (project.path / name).read_text(errors="replace")


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data,
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r\n", 1),
        lambda data: data.decode("latin-1").encode("utf-16"),
    ],
    ids=["plain", "bom", "crlf", "mixed line ends", "utf-16"],
)
def test_set_up_twice_then_removal_restores_every_byte(folder, saved):
    folder.write(USED)
    folder.write({name: saved((folder.path / name).read_bytes()) for name in USED})
    (folder.path / ".mcp.json").chmod(0o640)
    before = snapshot(folder.path)
    assert add(folder).notices == []
    once = snapshot(folder.path)
    assert once.keys() == before.keys() and all(once[name] != before[name] for name in USED)
    add(folder)
    assert snapshot(folder.path) == once
    add(folder, server=TeamServer("http://localhost:1/mcp"))
    assert remove(folder).notices == []
    assert snapshot(folder.path) == before


def test_hooks_comments_and_trailing_commas_survive(folder):
    add(folder.write(USED), "gemini")
    text = read(folder, ".gemini/settings.json")
    assert "// another tool's hook" in text and '"x"}, /* keep */\n        "jevkit": {\n' in text
    assert jsonc.load(text)["hooks"] == {"AfterTool": [{"command": "lint // fast"}]}


def test_removal_keeps_what_the_user_added_later(folder):
    add(folder, "claude", "codex")
    config = json.loads(read(folder, ".mcp.json"))
    config["mcpServers"]["later"] = {"command": "x"}
    later = '\n# about profiles\n[profiles.a]\nmodel = "m"\n'
    folder.write(
        {
            ".mcp.json": json.dumps(config),
            "CLAUDE.md": f"Above\n\n{read(folder, 'CLAUDE.md')}\nBelow\n",
            ".codex/config.toml": read(folder, ".codex/config.toml") + later,
        }
    )
    remove(folder)
    assert json.loads(read(folder, ".mcp.json")) == {"mcpServers": {"later": {"command": "x"}}}
    assert read(folder, "CLAUDE.md") == "Above\n\nBelow\n"
    assert read(folder, ".codex/config.toml") == later


@pytest.mark.parametrize(
    "text",
    [
        '[mcp_servers]\njevkit = { command = "old", tool_timeout_sec = 9 }\nother = { command = "x" }\n',
        'mcp_servers.jevkit.command = "old"\nmcp_servers.other.command = "x"\nmcp_servers.jevkit.tool_timeout_sec = 9',
        'mcp_servers = { jevkit = { command = "old", tool_timeout_sec = 9 }, other = { command = "x" } }\n',
        '[ mcp_servers . "jevkit" ]\nurl = "u"\ntool_timeout_sec = 9\n[mcp_servers.other]\ncommand = "x"\n'
        "[mcp_servers.jevkit.env]\n",
    ],
)
def test_our_entry_in_another_toml_form_becomes_one_entry(folder, text):
    add(folder.write({".codex/config.toml": text}), "codex")
    written = read(folder, ".codex/config.toml")
    servers = tomllib.loads(written)["mcp_servers"]
    assert written.count("jevkit") == 1 and servers["other"] == {"command": "x"} and "url" not in servers["jevkit"]
    assert (servers["jevkit"]["command"], servers["jevkit"]["tool_timeout_sec"]) == (SERVER.command, 9)
    remove(folder)
    assert tomllib.loads(read(folder, ".codex/config.toml")) == {"mcp_servers": {"other": {"command": "x"}}}


def test_a_quoted_heading_or_block_is_the_users_text(folder):
    mine = f"## Finding code with jevkit\n\nMy notes on `{START}`.\n\n````\n{block(LOCAL)}````\n\nMore.\n"
    folder.write({"CLAUDE.md": mine})
    add(folder, "claude")
    add(folder, "claude")
    assert read(folder, "CLAUDE.md") == f"{mine}\n{block(LOCAL)}"


def test_an_old_block_is_updated_in_place(folder):
    old = block(LOCAL).replace("Plain grep", "Older words")
    add(folder.write({"CLAUDE.md": f"Above\n\n{old}\nBelow\n"}), "claude")
    assert read(folder, "CLAUDE.md") == f"Above\n\n{block(LOCAL)}\nBelow\n"


@pytest.mark.parametrize(
    ("client", "name", "content", "cause"),
    [
        ("claude", ".mcp.json", '{"mcpServers": {', "not valid JSON"),
        ("claude", ".mcp.json", '{"mcpServers": []}', "not a table"),
        ("claude", ".mcp.json", '{"mcpServers": {}, "mcpServers": {}}', "twice"),
        ("codex", ".codex/config.toml", "[mcp_servers\n", "not valid TOML"),
        ("claude", "CLAUDE.md", block(LOCAL).partition("\n")[0] + "\nmine\n", "do not pair up"),
        ("claude", "CLAUDE.md", "no mark".encode("utf-16-le"), "NUL"),
    ],
)
def test_a_file_that_cannot_be_parsed_is_left_alone(folder, client, name, content, cause):
    before = snapshot(folder.write({name: content}).path)[name]
    summary = add(folder, client, "gemini")
    assert summary.status == FAILED and f"{name} is left alone" in summary.notices[0] and cause in summary.notices[0]
    assert snapshot(folder.path)[name] == before and START in read(folder, "GEMINI.md")


def test_links_are_kept_and_never_followed_out_of_the_project(folder, tmp_path):
    folder.write({"AGENTS.md": "Mine\n"})
    (folder.path / "CLAUDE.md").symlink_to("AGENTS.md")
    (outside := tmp_path / "profile").write_text("private\n")
    (folder.path / "GEMINI.md").symlink_to(outside)
    assert "outside the project" in add(folder).notices[0]
    assert (folder.path / "CLAUDE.md").is_symlink() and read(folder, "CLAUDE.md").count(START) == 1
    assert outside.read_text() == "private\n"


def test_a_new_rules_file_never_hides_an_existing_one(folder):
    add(folder.write({"AGENTS.md": "Mine\n"}), "claude")
    assert not (folder.path / "CLAUDE.md").exists() and START in read(folder, "AGENTS.md")


def test_a_shared_rules_file_keeps_its_block_until_the_last_client_goes(folder):
    add(folder, "codex", "cursor")
    remove(folder, "codex")
    assert START in read(folder, "AGENTS.md")
    remove(folder, "cursor")
    assert snapshot(folder.path) == {}


def test_opencode_2_keeps_servers_one_level_down(folder):
    add(folder.write({"opencode.json": '{"mcp": {"servers": {}}}'}), "opencode")
    assert json.loads(read(folder, "opencode.json"))["mcp"]["servers"]["jevkit"]["command"][0] == SERVER.command


def test_the_key_is_forwarded_by_name_and_consent_is_not(repo):
    env = {"TYPESAFE_API_KEY": "ts-not-a-real-key", "JEVKIT_ALLOW_REMOTE": "1", "XDG_CONFIG_HOME": "/elsewhere"}
    env |= {"https_proxy": "http://me:hunter2@proxy.invalid"}
    assert repo.write({"src/a.py": ""}).run("jev", "setup", "--client", "all", env=env, cwd="src").status == 0
    for client in CLIENTS.values():
        text = read(repo, client.config.default)
        assert "TYPESAFE_API_KEY" in text and "XDG_CONFIG_HOME" in text
        assert "ts-not-a-real-key" not in text and "ALLOW_REMOTE" not in text
        assert "https_proxy" in text and "hunter2" not in text
    assert json.loads(read(repo, ".mcp.json"))["mcpServers"]["jevkit"]["alwaysLoad"] is True
    entry = tomllib.loads(read(repo, ".codex/config.toml"))["mcp_servers"]["jevkit"]
    assert entry["command"] == str(Path(sys.executable).parent / "jev-serve") and os.access(entry["command"], os.X_OK)
    assert entry["args"] == ["--root", str(repo.path)] and "TYPESAFE_API_KEY" in entry["env_vars"]


def test_user_scope_without_jev_comes_and_goes(repo, isolated, monkeypatch):
    monkeypatch.delenv("JEVKIT_RESIDENT_IDLE_SECONDS")
    assert repo.run("jev", "setup", "--client", "all", "--scope", "user", "--no-jev").status == 0
    entry = json.loads((isolated / ".claude.json").read_text())["mcpServers"]["jevkit"]
    assert entry["args"] == ["--mode", "lexical"] and "env" not in entry and snapshot(repo.path) == {}
    assert (isolated / ".claude.json").stat().st_mode & 0o077 == 0
    assert repo.run("jev", "setup", "--client", "all", "--scope", "user", "--remove").status == 0
    assert [name for name in snapshot(isolated) if not name.startswith(".local")] == []


def test_a_dry_run_shows_the_change_and_writes_nothing(repo, isolated):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    before = snapshot(repo.write({".mcp.json": json.dumps({"mcpServers": {"x": {"env": {"T": secret}}}})}).path)
    result = repo.run("jev", "setup", "--client", "claude", "--dry-run")
    assert "+++ .mcp.json" in result.out and f"+{START}" in result.out and secret not in result.out
    assert snapshot(repo.path) == before and snapshot(isolated) == {}


def test_at_a_terminal_it_offers_to_take_a_key_and_consent(repo):
    keyboard, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    command = ["jev", "setup", "--client", "claude"]
    with subprocess.Popen(command, cwd=repo.path, start_new_session=True, **streams) as process:
        os.close(terminal)
        screen = b""
        for prompt, reply in ((b"Store a key", b"y\n"), (b"Key for", b"not-a-real-key\n"), (b"Allow sending", b"y\n")):
            while prompt not in screen or not screen.rstrip().endswith(b":"):
                screen += os.read(keyboard, 4096)
            time.sleep(0.2)  # The prompt for a key discards what was typed before the echo went off.
            os.write(keyboard, reply)
    os.close(keyboard)
    assert process.returncode == 0 and "not-a-real-key" not in read(repo, ".mcp.json")
    assert stored_credentials()["typesafe"]["key"] == "not-a-real-key" and consented_roots() == {str(repo.path)}


def test_a_home_folder_is_not_a_project(repo, isolated):
    result = repo.run("jev", "setup", "--client", "claude", cwd=isolated)
    assert result.status == 2 and "--scope user" in result.err and snapshot(isolated) == {}


def test_the_block_and_the_skill_can_be_printed(repo):
    assert repo.run("jev", "setup", "--print", "rules").out == block(LOCAL)
    assert repo.run("jev", "setup", "--print", "skill").out.startswith("---\nname: jevkit\ndescription: ")


def test_a_team_server_is_named_by_url_and_its_token_by_variable(repo):
    env = {"JEVKIT_SERVER_TOKEN": "not-a-real-token"}
    assert repo.run("jev", "setup", "--client", "all", "--url", "https://jev.example.invalid", env=env).status == 0
    for client in CLIENTS.values():
        files = starter_files(client, TeamServer("https://jev.example.invalid/mcp", needs_token=True))
        assert {name: read(repo, name) for name in files} == files
        config = files[client.config.default]
        assert all(part in config for part in ("JEVKIT_SERVER_TOKEN", "X-Jev-Caller", "example.invalid/mcp"))
    assert team_server("http://localhost:3001/mcp", None) == TeamServer("http://localhost:3001/mcp", needs_token=False)


def test_no_credential_follows_the_entry_to_another_address_or_outlives_its_flag(folder):
    mine = {"url": "https://one.invalid/mcp", "headers": {"X-Proxy-Key": "mine"}}
    folder.write({".mcp.json": json.dumps({"mcpServers": {"jevkit-team": mine}})})
    for needs_token in (True, False):
        add(folder, "claude", server=TeamServer(mine["url"], needs_token))
        assert "X-Proxy-Key" in read(folder, ".mcp.json") and ("Bearer" in read(folder, ".mcp.json")) == needs_token
    add(folder, "claude", server=TeamServer("https://two.invalid/mcp"))
    assert "X-Proxy-Key" not in read(folder, ".mcp.json")


@pytest.mark.parametrize("url", ["", "host/mcp", "http://u:p@host", "http://h/?key=1", "http://h:x", "http://h/${A}"])
def test_a_bad_url_is_refused(url):
    with pytest.raises(JevError, match="--url"):
        team_server(url, None)
