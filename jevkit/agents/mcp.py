"""The MCP server, for stdio and for HTTP."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

import mcp_types as types
from mcp import MCPError, stdio_server
from mcp.server import Server, ServerRequestContext

from jevkit import __version__
from jevkit.agents.catalogue import CODE_TOOLS, check_arguments
from jevkit.agents.jobs import Jobs
from jevkit.agents.roots import ask_for_roots, choose_root, client_roots
from jevkit.agents.tools import Judging, answer
from jevkit.errors import JevError
from jevkit.records import Record
from jevkit.render.escape import visible

type Context = ServerRequestContext[Any, Any]

_INSTRUCTIONS = (
    "Use semantic_search_code before grepping for guessed names or reading files to explore. Excerpts are exact, "
    "current file contents with real line numbers: do not read them again. Stop searching once you can name the lines "
    "to cite or change."
)


class Tool(NamedTuple):
    """A tool to serve beside the code tools. Its handler gets the arguments unchecked."""

    definition: types.Tool
    handler: Callable[[Record, Context], Awaitable[types.CallToolResult]]


def build_server(roots: Sequence[str] | None, judging: Judging, extra: Sequence[Tool] = ()) -> Server[Any]:
    """A server that does nothing until a tool is called.

    `roots` are the real paths of the folders to serve; with none there are no code tools. None, for stdio only, means
    the client's roots, else the project around the working directory.
    """
    serves_code = roots is None or bool(roots)
    definitions = (CODE_TOOLS if serves_code else {}) | {tool.definition.name: tool.definition for tool in extra}
    handlers = {tool.definition.name: tool.handler for tool in extra}
    jobs = Jobs()

    async def list_tools(_context: Context, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(definitions.values()))

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        name, arguments = params.name, params.arguments or {}
        if name not in definitions:
            raise MCPError(types.INVALID_PARAMS, f"there is no tool {name[:80]}; there are {', '.join(definitions)}")
        if name in handlers:
            return await handlers[name](arguments, context)
        if roots is None and (question := ask_for_roots(context, params)):
            return question
        heading = ""
        try:
            offered = roots or await client_roots(context, params)
            root = choose_root(offered, arguments.get("root"))
            others = "".join(f"; also served: {other}" for other in offered if other != root)
            heading = visible(f"root: {root}{others}", single_line=True) + "\n"
            checked = check_arguments(name, arguments)
            text = await jobs.run(
                (name, root), lambda: answer(name, checked, root, judging, heading), context.session.report_progress
            )
            return _result(heading + text)
        except JevError as error:
            return _result(heading + visible(str(error)), is_error=True)
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", name)
            return _result(heading + visible(f"{error!r:.300}; use grep and read the files instead"), is_error=True)

    return Server(
        "jevkit",
        version=__version__,
        instructions=_INSTRUCTIONS if serves_code else None,
        get_tool_input_schema=lambda name: definitions[name].input_schema if name in definitions else None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve_stdio(server: Server[Any]) -> None:
    """Serve until standard input closes. Meanwhile the SDK turns any stray output to standard error."""

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(serve())


def _result(text: str, is_error: bool = False) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=is_error)
