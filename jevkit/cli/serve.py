"""jev-serve"""

import gc
import os

import click

from jevkit.cli.remote import CAPS, CONSENT, PARTIAL, PROVIDER, mode_option, some_remote_options
from jevkit.cli.runner import Console, command, run
from jevkit.cli.serve_http import HttpOptions, http_options, serve_http
from jevkit.judge.options import Mode, RemoteOptions


@command(
    "jev-serve",
    examples=[
        ("Serve this project until the input ends; an agent starts it so", "jev-serve --root . < /dev/null"),
        ("List the tools", "npx @modelcontextprotocol/inspector --cli jev-serve --method tools/list"),
        ("Serve decisions and a dashboard to a team", "jev-serve --http --port 8080"),
    ],
)
@click.option(
    "--root",
    "roots",
    multiple=True,
    type=click.Path(exists=True, file_okay=False),
    metavar="DIR",
    help="A folder to serve; repeatable.  [default: the client's roots, else the working directory's project]",
)
@click.option("--decisions", is_flag=True, help="Also offer the tools of jev-decide, as --http always does.")
@http_options
@mode_option
@some_remote_options(*CONSENT, *PROVIDER, *CAPS, *PARTIAL)
def serve(
    console: Console,
    roots: tuple[str, ...],
    decisions: bool,
    http: HttpOptions | None,
    mode: Mode,
    remote: RemoteOptions,
) -> None:
    """Serve code search to coding agents, by MCP.

    Speaks on standard input and output until the input ends; `jev setup` registers it with an agent. Starting scans
    nothing and contacts no provider, and no argument of a tool reaches outside the root.

    With --http it serves a team until it is stopped, and searches only the folders named by --root.
    """
    # The SDK's many objects live for ever, and collecting among them slows the start and later calls.
    gc.disable()
    from jevkit.agents.mcp import build_server, serve_stdio
    from jevkit.agents.servers import forget_unexpanded_variables
    from jevkit.agents.tools import Judging

    gc.freeze()
    gc.enable()

    folders = list(dict.fromkeys(map(os.path.realpath, roots)))
    judging = Judging(remote, mode)
    if http:
        # Requests in flight are not garbage, and at the default they are searched again and again.
        gc.set_threshold(20_000)
        serve_http(console, http, folders, judging)
        return
    console.stdin("MCP messages from an agent (see jev setup)")
    forget_unexpanded_variables()
    extra = []
    if decisions:
        from jevkit.agents.decision_tools import decision_tools

        extra = decision_tools(remote)
    serve_stdio(build_server(folders or None, judging, extra))


def main() -> None:
    run(serve)
