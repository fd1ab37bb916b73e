"""The five decisions as MCP tools."""

from collections.abc import Awaitable, Callable
from functools import partial

import mcp_types as types

from jevkit.agents.mcp import Context, Tool
from jevkit.config.store import steady_settings
from jevkit.decide.decider import INVALID_INPUT, Decider
from jevkit.decide.questions import DECISIONS
from jevkit.decide.requests import argument_schema
from jevkit.judge.options import RemoteOptions
from jevkit.records import Record, dump

METADATA_FIELDS = ("caller", "client_version", "project", "repository", "session_id")
_METADATA_SCHEMA = {
    "type": "object",
    "description": "Optional; for the team's log, and not sent to Jev.",
    "properties": {name: {"type": "string"} for name in METADATA_FIELDS},
}
_KEYWORDS_OF_TYPE = {
    "string": (),
    "array": ("items", "minItems", "maxItems"),
    "object": ("properties", "required", "additionalProperties"),
}
_ADVICE = " Act on guidance `follow`, weigh `consider`, and on `agent_decides` or a failure use your own judgement."

# Takes the decision's name, its arguments, and what the call says about its caller.
type Decide = Callable[[str, Record, dict[str, str]], Awaitable[Record]]


def decision_tools(remote: RemoteOptions) -> list[Tool]:
    """Tools that keep no log."""
    decider = Decider(remote)
    return tools_for(lambda decision, arguments, _metadata: decider.decide(decision, arguments))


def tools_for(decide: Decide) -> list[Tool]:
    return [Tool(_definition(decision), partial(_call, decide, decision)) for decision in DECISIONS]


def _definition(decision: str) -> types.Tool:
    schema = _portable(argument_schema(decision))
    return types.Tool(
        name=DECISIONS[decision].tool,
        description=DECISIONS[decision].purpose + _ADVICE,
        input_schema=schema | {"properties": schema["properties"] | {"metadata": _METADATA_SCHEMA}},
        annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=True),
    )


def _portable(schema: Record) -> Record:
    """The part of a schema that every model's API takes: one type at a time, and no conditions or patterns."""
    kinds = schema.get("type", "string")
    branches = []
    for kind in [kinds] if isinstance(kinds, str) else [kind for kind in kinds if kind != "null"]:
        branch = {"type": kind} | {key: schema[key] for key in ("enum", *_KEYWORDS_OF_TYPE[kind]) if key in schema}
        if kind == "array":
            branch["items"] = _portable(schema.get("items", {}))
        if "properties" in branch:
            branch["properties"] = {name: _portable(inner) for name, inner in schema["properties"].items()}
        if isinstance(branch.get("additionalProperties"), dict):
            branch["additionalProperties"] = _portable(schema["additionalProperties"])
        branches.append(branch)
    described = {"description": schema["description"]} if "description" in schema else {}
    return (branches[0] if len(branches) == 1 else {"anyOf": branches}) | described


async def _call(decide: Decide, decision: str, arguments: Record, context: Context) -> types.CallToolResult:
    own = {name: value for name, value in arguments.items() if name != "metadata"}
    with steady_settings():
        result = await decide(decision, own, _metadata(arguments.get("metadata"), context))
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=dump(result).decode().rstrip())],
        structured_content=result,
        # Only bad arguments are the agent's to mend. After any other failure it should simply carry on.
        is_error=not result["success"] and result["error"]["type"] == INVALID_INPUT,
    )


def _metadata(given: object, context: Context) -> dict[str, str]:
    """Later sources win: the header comes from the client's configuration, and a model cannot get it wrong."""
    client = context.session.client_params
    sources = (
        client and {"caller": client.client_info.name, "client_version": client.client_info.version},
        context.meta,
        given,
        context.request and {"caller": _header_text(context.request.headers.get("x-jev-caller", ""))},
    )
    return {
        name: value.strip()
        for source in sources
        if isinstance(source, dict)
        for name in METADATA_FIELDS
        if isinstance(value := source.get(name), str) and value.strip()
    }


def _header_text(value: str) -> str:
    # Starlette reads a header as Latin-1, and clients send UTF-8.
    return value.encode("latin-1").decode(errors="replace")
