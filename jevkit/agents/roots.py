"""Which folder a tool call is about."""

import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote, urlsplit

import mcp_types as types
from mcp import MCPError
from mcp.server import ServerRequestContext
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from jevkit.errors import JevError
from jevkit.tree.roots import find_root, is_too_wide

_ROOTS_SECONDS = 10
_NAME_A_ROOT = "start jev-serve with --root FOLDER (`jev setup` in the project does), or use grep"


def _has_roots(context: ServerRequestContext[Any, Any]) -> bool:
    capabilities = context.session.client_capabilities
    return capabilities is not None and capabilities.roots is not None


def ask_for_roots(
    context: ServerRequestContext[Any, Any], params: types.CallToolRequestParams
) -> types.InputRequiredResult | None:
    """In newer versions of the protocol a server sends no requests: it answers a call with its question."""
    if context.protocol_version in MODERN_PROTOCOL_VERSIONS and _has_roots(context) and not params.input_responses:
        return types.InputRequiredResult(input_requests={"roots": types.ListRootsRequest()})
    return None


async def client_roots(context: ServerRequestContext[Any, Any], params: types.CallToolRequestParams) -> list[str]:
    """The client's roots, else the project around the working directory. They are asked for anew on every call."""
    reply: object = (params.input_responses or {}).get("roots")
    if reply is None and _has_roots(context) and context.session.can_send_request:
        try:
            reply = await context.session.send_request(types.ListRootsRequest(), types.ListRootsResult, _ROOTS_SECONDS)
        except (MCPError, ValueError) as error:
            raise JevError(f"the client did not give its roots ({error}); {_NAME_A_ROOT}") from None
    uris = [str(root.uri) for root in reply.roots] if isinstance(reply, types.ListRootsResult) else []
    roots = [os.path.realpath(unquote(urlsplit(uri).path, errors="surrogateescape")) for uri in uris] or [find_root()]
    if projects := [root for root in dict.fromkeys(roots) if not is_too_wide(root)]:
        return projects
    raise JevError(f"{roots[0]} is too wide to be a project; {_NAME_A_ROOT}")


def choose_root(roots: Sequence[str], wanted: object) -> str:
    """The root that `wanted` names by its path or its last part; by default the first."""
    named = [root for root in roots if not wanted or str(wanted).rstrip("/") in (root, os.path.basename(root))]
    if not named or (wanted and len(named) > 1):
        raise JevError(f"root must be one of {', '.join(roots)}; to search a folder inside one, give it as path")
    if not os.path.isdir(named[0]):
        raise JevError(f"the root {named[0]} is not a folder on this machine; {_NAME_A_ROOT}")
    return named[0]
