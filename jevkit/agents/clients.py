"""The coding agents that can be set up: where each keeps its servers and rules, and how it spells an entry."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

from jevkit.agents.instructions import LOCAL, TEAM
from jevkit.records import Record

TOKEN_VARIABLE = "JEVKIT_SERVER_TOKEN"


class LocalServer(NamedTuple):
    command: str
    args: Sequence[str]
    # Forwarded by name, since some clients give a server only the variables that its entry lists.
    variables: Sequence[str]


class TeamServer(NamedTuple):
    url: str
    # The client reads the token from TOKEN_VARIABLE; it is never written down.
    needs_token: bool = False


type Server = LocalServer | TeamServer


class Files(NamedTuple):
    """The files that a client may read, in its order of preference. The first that exists is edited, else `default`."""

    default: str
    preferred: tuple[str, ...] = ()
    # Read only while `default` is missing, so creating that would hide them.
    fallbacks: tuple[str, ...] = ()

    @property
    def candidates(self) -> tuple[str, ...]:
        return (*self.preferred, self.default, *self.fallbacks)


class Client(NamedTuple):
    name: str
    title: str
    # The key of the table of servers.
    section: str
    # How it refers to an environment variable, with %s for the name.
    reference: str
    local: Callable[[LocalServer, Record], Record]
    team: Callable[[TeamServer, Record], Record]
    # Relative to the project.
    config: Files
    rules: Files
    # The user's own config and rules, as absolute paths.
    user: Callable[[], tuple[Files, Files | None]]
    # What the user does once the files are in place.
    next_step: str

    def entry(self, server: Server) -> Record:
        if isinstance(server, LocalServer):
            entry = self.local(server, {name: self.reference % name for name in server.variables})
        else:
            token = {"Authorization": f"Bearer {self.reference % TOKEN_VARIABLE}"} if server.needs_token else {}
            entry = self.team(server, {"X-Jev-Caller": self.name} | token)
        return {key: value for key, value in entry.items() if value not in (None, [], {})}


def entry_name(server: Server) -> str:
    return LOCAL if isinstance(server, LocalServer) else TEAM


def _command(server: LocalServer, env: Record) -> Record:
    return {"command": server.command, "args": list(server.args), "env": env}


def _typed_command(server: LocalServer, env: Record) -> Record:
    return {"type": "stdio"} | _command(server, env)


def _typed_url(server: TeamServer, headers: Record) -> Record:
    return {"type": "http", "url": server.url, "headers": headers}


def _folder(variable: str, default: str) -> str:
    return os.path.abspath(os.environ.get(variable) or os.path.expanduser(default))


def _claude_user() -> tuple[Files, Files]:
    config, rules = _folder("CLAUDE_CONFIG_DIR", "~"), _folder("CLAUDE_CONFIG_DIR", "~/.claude")
    return Files(f"{config}/.claude.json"), Files(f"{rules}/CLAUDE.md")


def _codex_user() -> tuple[Files, Files]:
    home = _folder("CODEX_HOME", "~/.codex")
    return Files(f"{home}/config.toml"), Files(f"{home}/AGENTS.md", (f"{home}/AGENTS.override.md",))


def _opencode_user() -> tuple[Files, Files]:
    home = _folder("XDG_CONFIG_HOME", "~/.config") + "/opencode"
    rules = Files(f"{home}/AGENTS.md", fallbacks=(os.path.expanduser("~/.claude/CLAUDE.md"),))
    return Files(f"{home}/opencode.json", (f"{home}/opencode.jsonc",)), rules


def _gemini_user() -> tuple[Files, Files]:
    home = _folder("GEMINI_CLI_HOME", "~") + "/.gemini"
    return Files(f"{home}/settings.json"), Files(f"{home}/GEMINI.md")


def _vscode_user() -> tuple[Files, Files]:
    on_mac = sys.platform == "darwin"
    profiles = (
        os.path.expanduser("~/Library/Application Support") if on_mac else _folder("XDG_CONFIG_HOME", "~/.config")
    )
    rules = _folder("COPILOT_HOME", "~/.copilot") + "/copilot-instructions.md"
    return Files(f"{profiles}/Code/User/mcp.json"), Files(rules)


_CLIENTS = (
    Client(
        name="claude",
        title="Claude Code",
        section="mcpServers",
        reference="${%s:-}",
        # Else it hides the tools behind a search of its own, which costs a turn and loses to its grep.
        local=lambda server, env: _typed_command(server, env) | {"alwaysLoad": True},
        team=_typed_url,
        config=Files(".mcp.json"),
        rules=Files("CLAUDE.md", fallbacks=(".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")),
        user=_claude_user,
        next_step="Start claude, and approve the server if it asks; `claude mcp list` shows it.",
    ),
    Client(
        name="codex",
        title="Codex CLI",
        section="mcp_servers",
        # It expands nothing, and has keys that take the names of variables.
        reference="%s",
        local=lambda server, env: {"command": server.command, "args": list(server.args), "env_vars": list(env)},
        team=lambda server, headers: {
            "url": server.url,
            "http_headers": {"X-Jev-Caller": headers["X-Jev-Caller"]},
            "bearer_token_env_var": TOKEN_VARIABLE if server.needs_token else None,
        },
        config=Files(".codex/config.toml"),
        rules=Files("AGENTS.md", ("AGENTS.override.md",)),
        user=_codex_user,
        next_step="Start codex, and trust the project if it asks; `codex mcp list` shows the server.",
    ),
    Client(
        name="opencode",
        title="OpenCode",
        section="mcp",
        reference="{env:%s}",
        local=lambda server, env: {"type": "local", "command": [server.command, *server.args], "environment": env},
        team=lambda server, headers: {"type": "remote", "url": server.url, "headers": headers, "oauth": False},
        config=Files("opencode.json", (".opencode/opencode.jsonc", ".opencode/opencode.json", "opencode.jsonc")),
        rules=Files("AGENTS.md", fallbacks=("CLAUDE.md",)),
        user=_opencode_user,
        next_step="Start opencode; `opencode mcp list` shows the server.",
    ),
    Client(
        name="gemini",
        title="Gemini CLI",
        section="mcpServers",
        reference="${%s}",
        local=_command,
        team=lambda server, headers: {"httpUrl": server.url, "headers": headers},
        config=Files(".gemini/settings.json"),
        rules=Files("GEMINI.md"),
        user=_gemini_user,
        next_step="Start gemini, and trust the folder if it asks; `gemini mcp list` shows the server.",
    ),
    Client(
        name="cursor",
        title="Cursor",
        section="mcpServers",
        reference="${env:%s}",
        local=_command,
        team=lambda server, headers: {"url": server.url, "headers": headers},
        config=Files(".cursor/mcp.json"),
        rules=Files("AGENTS.md"),
        # Its user rules live in the editor, not in a file.
        user=lambda: (Files(os.path.expanduser("~/.cursor/mcp.json")), None),
        next_step="Reload Cursor, and turn the server on in its MCP settings.",
    ),
    Client(
        name="vscode",
        title="VS Code",
        section="servers",
        reference="${env:%s}",
        local=_typed_command,
        team=_typed_url,
        config=Files(".vscode/mcp.json"),
        rules=Files("AGENTS.md", (".github/copilot-instructions.md",)),
        user=_vscode_user,
        next_step="In VS Code, run “MCP: List Servers” and start the server.",
    ),
)
CLIENTS = {client.name: client for client in _CLIENTS}
