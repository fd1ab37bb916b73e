"""The system page: versions, health, retention and the diagnostics bundle."""

import platform
import sqlite3
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from jevkit import __version__
from jevkit.config.settings.server import CONTENT_DAYS, KEEP_DAYS, STORE_CONTENT
from jevkit.config.store import all_settings
from jevkit.errors import JevError
from jevkit.records import Record
from jevkit.server import queries
from jevkit.server.dashboard.pages import build, render, service_of, zip_download
from jevkit.server.database import reading, size_in_bytes
from jevkit.server.service import Service

# What a stranger who helps with a fault needs to know of a decision: not who asked it, or about what.
_DIAGNOSTIC_COLUMNS = ("id", "at", "tool", "outcome", "ms", "request_bytes", "model", "error")


def _facts(service: Service) -> Record:
    facts: Record = {
        "jevkit": __version__,
        "build": build(),
        "python": platform.python_version(),
        "sqlite": sqlite3.sqlite_version,
        "started": service.started,
        "needs_token": bool(service.access.token),
        "log_bytes": size_in_bytes(service.log.path),
    }
    # This page is where a broken log or settings file is reported, so it has to do without them.
    with suppress(sqlite3.Error), reading(service.log.path) as database:
        facts["log"] = dict(queries.extent(database))
    with suppress(JevError, OSError):
        endpoint = service.judging.remote.endpoint()
        facts["provider"] = {"url": endpoint.url, "model": endpoint.model, "key_from": endpoint.key_source}
    with suppress(JevError, OSError):
        facts["retention"] = {"days": KEEP_DAYS.get(), "content_days": CONTENT_DAYS.get(), "full": STORE_CONTENT.get()}
    return facts


def system(request: Request) -> Response:
    service = service_of(request)
    return render(
        request,
        "system",
        facts=_facts(service),
        roots=service.roots,
        log_path=service.log.path,
        last_retention=service.log.last_retention,
        history=list(service.decider.history)[:-9:-1],
    )


async def try_provider(request: Request) -> Response:
    """Health goes by the latest decision, so a new key is tried with one."""
    await service_of(request).decide("route", {"task": "Correct a typo in the README."}, {"caller": "dashboard"})
    return RedirectResponse("/system", 303)


async def run_retention(request: Request) -> Response:
    log = service_of(request).log
    done = await log.apply_retention()
    if "text/html" in request.headers.get("accept", ""):
        return RedirectResponse("/system", 303)
    return JSONResponse(done._asdict()) if done else JSONResponse({"error": log.fault}, 503)


def diagnostics(request: Request) -> Response:
    service = service_of(request)
    documents: Record = {
        "system": _facts(service),
        "health": {name: check._asdict() for name, check in service.health()._asdict().items()},
        "connections": [change._asdict() for change in list(service.decider.history)],
    }
    with suppress(JevError, OSError):
        documents["settings"] = {key: setting.get() for key, setting in sorted(all_settings().items())}
    with suppress(sqlite3.Error), reading(service.log.path) as database:
        for name, outcome in (("latest-decisions", ""), ("latest-failures", "failed")):
            rows = queries.log_page(database, queries.Filters(outcome=outcome)).rows
            documents[name] = [{column: row[column] for column in _DIAGNOSTIC_COLUMNS} for row in rows]
    redactor = service.redactor()
    return zip_download(
        "jevkit-diagnostics", {f"{name}.json": redactor.json(value) for name, value in documents.items()}
    )


ROUTES = [
    Route("/system", system),
    Route("/system/try-provider", try_provider, methods=["POST"]),
    Route("/api/system/run-retention", run_retention, methods=["POST"]),
    Route("/api/system/diagnostics", diagnostics),
]
