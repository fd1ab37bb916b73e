"""jev-serve --http"""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from jevkit.cli.runner import Console
from jevkit.errors import JevError

if TYPE_CHECKING:
    from jevkit.agents.tools import Judging

PORT = click.IntRange(0, 65535)


class HttpOptions(NamedTuple):
    host: str = "127.0.0.1"
    port: int = 8080
    mcp_port: int | None = None
    behind_proxy: bool = False


def http_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add --http and its options, and pass them to the function as `http`, which is None without --http."""

    @click.option("--http", is_flag=True, help="Serve a team: MCP at /mcp with the decision tools, and a dashboard.")
    @click.option(
        "--host",
        metavar="ADDRESS",
        help="Where to listen. Any but loopback needs a token in JEVKIT_SERVER_TOKEN.  [default: 127.0.0.1]",
    )
    @click.option("--port", type=PORT, metavar="PORT", help="0 takes any free port.  [default: 8080]")
    @click.option("--mcp-port", type=PORT, metavar="PORT", help="Also serve /mcp, and nothing else, on this port.")
    @click.option(
        "--behind-proxy",
        is_flag=True,
        default=None,
        help="Listen beyond loopback with no token, because a proxy authenticates every request.",
    )
    @wraps(function)
    def with_http(console: Console, http: bool, **options: Any) -> None:
        given = {name: value for name in HttpOptions._fields if (value := options.pop(name)) is not None}
        if given and not http:
            raise JevError(f"--{next(iter(given)).replace('_', '-')} needs --http")
        function(console, http=HttpOptions(**given) if http else None, **options)

    return with_http


def serve_http(console: Console, http: HttpOptions, roots: Sequence[str], judging: Judging) -> None:
    """Serve until a signal arrives."""
    import logging

    from jevkit.server.listen import listen, serve

    logging.basicConfig(format=f"{console.name}: %(message)s", level=logging.WARNING)
    serve(listen(*http), roots, judging, console.tell)
