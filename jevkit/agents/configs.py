"""Our entries in a client's configuration file."""

from typing import Any

from jevkit.agents import jsonc, toml
from jevkit.agents.clients import TOKEN_VARIABLE, Client, LocalServer, Server, entry_name
from jevkit.agents.instructions import LOCAL, TEAM, block
from jevkit.errors import JevError
from jevkit.records import Record

# These say how to reach the server, so they never carry over from an older entry.
_TRANSPORT_KEYS = ("type", "command", "args", "url", "httpUrl", "bearer_token_env_var")


def with_server(text: str, client: Client, server: Server) -> str:
    """The file with one entry for the server. What the user added to an older entry stays."""
    keys, servers = _servers(text, client)
    name = entry_name(server)
    old, entry = servers.get(name), client.entry(server)
    # Headers that were meant for one address must not follow the entry to another.
    if isinstance(old, dict) and (isinstance(server, LocalServer) or server.url in old.values()):
        entry = _merged(old, entry)
    return text if entry == old else _editor(client).put(text, (*keys, name), entry)


def without_servers(text: str, client: Client) -> str:
    keys, servers = _servers(text, client)
    for name in (TEAM, LOCAL):
        if name in servers:
            text = _editor(client).drop(text, (*keys, name))
    return text


def starter_files(client: Client, server: Server) -> dict[str, str]:
    """What set-up writes into an empty project, by path, for those who copy it by hand."""
    return {client.config.default: with_server("", client, server), client.rules.default: block(entry_name(server))}


def _editor(client: Client) -> Any:
    return toml if client.config.default.endswith(".toml") else jsonc


def _servers(text: str, client: Client) -> tuple[tuple[str, ...], Record]:
    """The keys that lead to the table of servers, and that table."""
    servers = _editor(client).load(text).get(client.section, {})
    if not isinstance(servers, dict):
        raise JevError(f'"{client.section}" is not a table of servers')
    # OpenCode 2 keeps them one level down; in OpenCode 1 that would be a server named "servers", which has a type.
    if client.name == "opencode" and isinstance(inner := servers.get("servers"), dict) and "type" not in inner:
        return (client.section, "servers"), inner
    return (client.section,), servers


def _merged(old: Record, new: Record) -> Record:
    entry = dict(new)
    for key, value in old.items():
        if key in _TRANSPORT_KEYS:
            continue
        if isinstance(value, dict) and isinstance(new.get(key), dict):
            entry[key] = new[key] | {name: item for name, item in value.items() if TOKEN_VARIABLE not in str(item)}
        elif isinstance(value, list) and isinstance(new.get(key), list):
            entry[key] = value + [item for item in new[key] if item not in value]
        else:
            entry[key] = value
    return entry
