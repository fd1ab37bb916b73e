"""jev-serve"""

import os

import click

from jevkit.cli.remote import CAPS, CONSENT, PARTIAL, PROVIDER, mode_option, some_remote_options
from jevkit.cli.runner import Console, command, run
from jevkit.judge.options import Mode, RemoteOptions

_LIST_TOOLS = "npx @modelcontextprotocol/inspector --cli jev-serve --method tools/list"


@command(
    "jev-serve",
    examples=[
        ("Serve this project until the input ends; an agent starts it so", "jev-serve --root . < /dev/null"),
        ("List the tools", _LIST_TOOLS),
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
@mode_option
@some_remote_options(*CONSENT, *PROVIDER, *CAPS, *PARTIAL)
def serve(console: Console, roots: tuple[str, ...], mode: Mode, remote: RemoteOptions) -> None:
    """Serve code search to coding agents, by MCP.

    Speaks on standard input and output until the input ends; `jev setup` registers it with an agent. Starting scans
    nothing and contacts no provider, and no argument of a tool reaches outside the root.
    """
    from jevkit.agents.mcp import build_server, serve_stdio
    from jevkit.agents.tools import Judging

    folders = list(dict.fromkeys(map(os.path.realpath, roots)))
    console.stdin("MCP messages from an agent (see jev setup)")
    serve_stdio(build_server(folders or None, Judging(remote, mode)))


def main() -> None:
    run(serve)
