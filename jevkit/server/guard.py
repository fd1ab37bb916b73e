"""What every request passes first: the checks of host, origin and token. Responses get the security headers here."""

import re
import time
from base64 import b64decode
from contextlib import suppress
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jevkit.agents.clients import TOKEN_VARIABLE
from jevkit.config.settings.server import ALLOWED_HOSTS, PUBLIC_URL
from jevkit.errors import JevError
from jevkit.server.service import Service

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    # Under no-referrer, browsers would send our own forms with the origin "null".
    "Referrer-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
HEALTH_PATHS = ("/health", "/health/live", "/health/ready")
_HOST = re.compile(r"(?:\[(?P<ipv6>[\da-f:.]+)\]|(?P<name>[\w.-]+))(?::\d{1,5})?", re.ASCII)


class Guard:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app = app
        self._access = service.access
        self._metrics = service.metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 500

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(SECURITY_HEADERS)
            await send(message)

        try:
            return await (self._refusal(scope) or self._app)(scope, receive, send_with_headers)
        finally:
            route = scope["route"].path if "route" in scope else "other"
            self._metrics.count_http(scope["method"], route, status, time.perf_counter() - started)

    def _refusal(self, scope: Scope) -> Response | None:
        headers, path = Headers(scope=scope), scope["path"]
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        if not self._is_own_host(host):
            return PlainTextResponse(f"This host name is unknown here; add it to {ALLOWED_HOSTS.key}.\n", 421)
        if origin and origin.partition("://")[2] not in (host, *_configured_hosts()):
            return PlainTextResponse("Requests from other sites are refused.\n", 403)
        if scope["server"][1] == self._access.mcp_port and path != "/mcp":
            return PlainTextResponse("This port serves only /mcp.\n", 404)
        if self._access.token and path not in HEALTH_PATHS and not self._has_token(headers.get("authorization", "")):
            challenge = "Bearer" if path == "/mcp" else 'Basic realm="jevkit"'
            message = f"Send the server's {TOKEN_VARIABLE} as a bearer token, or as the password of any user name.\n"
            return PlainTextResponse(message, 401, {"WWW-Authenticate": challenge})
        return None

    def _is_own_host(self, host: str) -> bool:
        """Another site can point a name of its own at this server, but it cannot be served from our address."""
        if not (match := _HOST.fullmatch(host)):
            return False
        name = match["name"] or match["ipv6"]
        with suppress(ValueError):
            return bool(ip_address(name))
        return name in ("localhost", self._access.host.lower(), *(own.partition(":")[0] for own in _configured_hosts()))

    def _has_token(self, authorization: str) -> bool:
        scheme, _, credentials = authorization.partition(" ")
        try:
            given = b64decode(credentials).partition(b":")[2] if scheme.lower() == "basic" else credentials.encode()
        except ValueError:
            return False
        return scheme.lower() in ("basic", "bearer") and compare_digest(given.strip(), self._access.token.encode())


def _configured_hosts() -> list[str]:
    try:
        hosts = [urlsplit(PUBLIC_URL.get()).netloc, *ALLOWED_HOSTS.get().split(",")]
    except JevError, ValueError:
        # The health check reports broken settings, and stays within reach by address.
        return []
    return [host.strip().lower() for host in hosts if host.strip()]
