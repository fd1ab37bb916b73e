"""The HTTP application: MCP, health, metrics and the dashboard."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, disable_created_metrics, generate_latest
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from jevkit import __version__
from jevkit.agents.decision_tools import tools_for
from jevkit.agents.mcp import build_server
from jevkit.config.settings import LINE_BYTES
from jevkit.errors import JevError
from jevkit.server.dashboard import integrations, settings, system, usage
from jevkit.server.dashboard.pages import problem_page, service_of
from jevkit.server.guard import HEALTH_PATHS, Guard
from jevkit.server.log import DecisionLog
from jevkit.server.service import Service

RETENTION_SECONDS = 3600

logger = logging.getLogger(__name__)


def build_app(service: Service) -> ASGIApp:
    disable_created_metrics()  # type: ignore[no-untyped-call]
    mcp = StreamableHTTPSessionManager(
        build_server(service.roots, service.judging, tools_for(service.decide)),
        # With no sessions, a restart goes unnoticed by clients, and an idle one costs nothing.
        stateless=True,
        json_response=True,
        max_request_body_size=LINE_BYTES.get(),
    )

    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[None]:
        await service.log.open()
        retention = asyncio.create_task(_keep_applying_retention(service.log))
        async with mcp.run():
            yield
        retention.cancel()
        service.log.close()

    app = Starlette(
        routes=[
            Route("/mcp", StreamableHTTPASGIApp(mcp)),
            *(Route(path, _health) for path in HEALTH_PATHS),
            Route("/metrics", _metrics),
            *usage.ROUTES,
            *integrations.ROUTES,
            *settings.ROUTES,
            *system.ROUTES,
            Mount("/static", StaticFiles(packages=[("jevkit.server.dashboard", "static")])),
        ],
        exception_handlers=dict.fromkeys((404, JevError, sqlite3.Error), problem_page),
        lifespan=lifespan,
        max_body_size=LINE_BYTES.get(),
    )
    app.state.service = service
    return Guard(app, service)


async def _keep_applying_retention(log: DecisionLog) -> None:
    while True:
        try:
            await log.apply_retention()
        except (JevError, OSError) as error:
            logger.warning("cannot apply retention: %s", error)
        await asyncio.sleep(RETENTION_SECONDS)


async def _health(request: Request) -> Response:
    """Always 200: without Jev or the log, the server is still worth sending requests to. It needs no token."""
    if request.url.path == "/health/live":
        return JSONResponse({"status": "ok"})
    health = service_of(request).health()
    checks = {name: check.status for name, check in health._asdict().items()}
    return JSONResponse({"status": health.status, "version": __version__, "checks": checks})


async def _metrics(request: Request) -> Response:
    return Response(generate_latest(service_of(request).metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)
