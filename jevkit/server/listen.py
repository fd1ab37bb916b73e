"""Open the server's ports, if that is safe, and serve on them."""

import os
import socket
from collections.abc import Callable, Sequence
from ipaddress import ip_address
from typing import NamedTuple

import uvicorn

from jevkit.agents.clients import TOKEN_VARIABLE
from jevkit.agents.tools import Judging
from jevkit.errors import JevError
from jevkit.server.app import build_app
from jevkit.server.database import log_path, sole_writer
from jevkit.server.service import Access, Service

SHORTEST_TOKEN = 16


class Listening(NamedTuple):
    # The main port, then the one for MCP alone if there is one.
    sockets: list[socket.socket]
    access: Access

    @property
    def announcement(self) -> str:
        return f"dashboard at {_url(self.sockets[0])}/ and MCP at {_url(self.sockets[-1])}/mcp"


def listen(host: str, port: int, mcp_port: int | None, behind_proxy: bool) -> Listening:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if token and (len(token) < SHORTEST_TOKEN or not token.isascii() or not token.isprintable()):
        raise JevError(f"{TOKEN_VARIABLE} must be {SHORTEST_TOKEN} or more ASCII characters; try openssl rand -hex 24")
    try:
        # IPv4 first: clients that are given "localhost" all try it, and some try nothing else.
        family, *_, address = min(socket.getaddrinfo(host, None, type=socket.SOCK_STREAM), key=lambda found: found[0])
    except (OSError, UnicodeError) as error:
        raise JevError(f"cannot listen on {host!r}: {error}") from None
    if not (token or behind_proxy or ip_address(address[0]).is_loopback):
        raise JevError(
            f"other machines can reach {host}: set a token in {TOKEN_VARIABLE}, "
            "or pass --behind-proxy if a proxy authenticates every request"
        )
    sockets = [_bind(str(address[0]), number, family) for number in (port, mcp_port) if number is not None]
    return Listening(sockets, Access(host, token, None if mcp_port is None else sockets[1].getsockname()[1]))


def _bind(address: str, port: int, family: int) -> socket.socket:
    try:
        listener = socket.create_server((address, port), family=family)
    except OSError as error:
        raise JevError(f"cannot listen on {address} port {port}: {os.strerror(error.errno or 0)}") from None
    # Connections inherit it. asyncio sets it only on sockets of its own making, and without it each reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(listening: Listening, roots: Sequence[str], judging: Judging, tell: Callable[[str], None]) -> None:
    with sole_writer(path := log_path()):
        service = Service(listening.access, roots, judging, path)
        tell(listening.announcement)
        if problem := service.health().provider.problem:
            tell(f"decisions will fail for now: {problem}")
        http_server(service).run(listening.sockets)


def http_server(service: Service) -> uvicorn.Server:
    config = uvicorn.Config(
        build_app(service),
        log_config=None,
        access_log=False,
        server_header=False,
        # It bounds the size of headers. httptools, which uvicorn prefers where it is installed, does not.
        http="h11",
        ws="none",
        lifespan="on",
        # Longer than a proxy keeps an idle connection, so that it never reuses one that is closing.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=10,
    )
    return uvicorn.Server(config)


def _url(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
