"""The servers that set-up can point a client at."""

import os
import re
import sys
from urllib.parse import urlsplit

from jevkit.agents.clients import CLIENTS, TOKEN_VARIABLE, LocalServer, TeamServer
from jevkit.errors import JevError
from jevkit.judge.providers import PROVIDERS

# What says where settings, consent and caches are, and how to reach a provider.
_SHAPES_A_RUN = r"XDG_(CONFIG|CACHE|DATA)_HOME|JEVKIT_\w+|TYPESAFE_\w+"
_SHAPES_A_CONNECTION = r"(?i:(HTTPS?|ALL|NO)_PROXY)|SSL_CERT_(FILE|DIR)"
_NEVER_FORWARDED = ("JEVKIT_ALLOW_REMOTE", TOKEN_VARIABLE)


def local_server(project: str | None, use_jev: bool, decisions: bool) -> LocalServer:
    """The jev-serve beside the running command. Without a project it takes its root from the client."""
    keys = [provider.key_variable for provider in PROVIDERS.values()]
    wanted = f"{_SHAPES_A_RUN}|{_SHAPES_A_CONNECTION}" if use_jev else _SHAPES_A_RUN
    in_use = [name for name in os.environ if re.fullmatch(wanted, name) and name not in (*keys, *_NEVER_FORWARDED)]
    return LocalServer(
        os.path.join(os.path.dirname(os.path.realpath(sys.argv[0])), "jev-serve"),
        (["--root", project] if project else [])
        + ([] if use_jev else ["--mode", "lexical"])
        + ["--decisions"] * decisions,
        (keys if use_jev else []) + sorted(in_use),
    )


def forget_unexpanded_variables() -> None:
    """A client may pass on its reference to a variable that is not set, which would then hide a stored key."""
    for name, value in list(os.environ.items()):
        if value in (client.reference % name for client in CLIENTS.values()) and "{" in value:
            del os.environ[name]


def team_server(url: str, needs_token: bool | None) -> TeamServer:
    """A bare address gets the path /mcp. By default, only a server on this machine is taken to need no token."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    # Clients expand variables in a URL.
    if not is_valid or re.search(r"[\s${}]", url) or not url.isprintable():
        raise JevError("--url must look like https://HOST[:PORT]/mcp")
    if "@" in parts.netloc or parts.query:
        raise JevError(f"--url is written to a file, so it takes no credential or query; use {TOKEN_VARIABLE}")
    if needs_token is None:
        needs_token = parts.hostname not in ("localhost", "127.0.0.1", "::1")
    return TeamServer(parts._replace(path=parts.path.rstrip("/") or "/mcp", fragment="").geturl(), needs_token)
