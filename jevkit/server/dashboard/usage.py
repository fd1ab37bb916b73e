"""The pages that read the log: the overview, the agents, the log itself and one decision."""

import json
import re

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from jevkit.agents.clients import CLIENTS
from jevkit.decide.decider import ERRORS
from jevkit.decide.guidance import GUIDANCE
from jevkit.decide.questions import DECISIONS
from jevkit.server import queries
from jevkit.server.dashboard.charts import usage_charts
from jevkit.server.dashboard.pages import render, service_of
from jevkit.server.database import reading
from jevkit.server.queries import PERIODS, Filters


def overview(request: Request) -> Response:
    key = _period_key(request) or "24h"
    with reading(service_of(request).log.path) as database:
        usage = queries.usage(database, period := PERIODS[key])
    charts = usage_charts(usage, period)
    return render(request, "overview", usage=usage, charts=charts, periods=PERIODS, period=period, period_key=key)


def agents(request: Request) -> Response:
    period = PERIODS[_period_key(request) or "7d"]
    with reading(service_of(request).log.path) as database:
        rows = [dict(row) for row in queries.callers(database, period)]
    for row in rows:
        calls = json.loads(row["by_start"])
        peak = max(calls.values())
        row["activity"] = [round(100 * calls.get(str(start), 0) / peak, 1) for start in period.starts()]
        row["custom"] = row["caller"].lower().partition("-")[0] not in CLIENTS
    return render(request, "agents", agents=rows, most=queries.MOST_CALLERS, periods=PERIODS, period=period)


def log(request: Request) -> Response:
    given = {name: request.query_params.get(name, "") for name in Filters._fields}
    filters = Filters(**given | {"period": _period_key(request)})
    place = {name: number for name in ("before", "after") if (number := _number(request.query_params.get(name, "")))}
    with reading(service_of(request).log.path) as database:
        page, callers = queries.log_page(database, filters, **place), queries.recent_callers(database)
    return render(
        request,
        "log",
        page=page,
        filters=filters,
        query={name: value for name, value in filters._asdict().items() if value},
        callers=callers,
        tools=[decision.tool for decision in DECISIONS.values()],
        outcomes=[*GUIDANCE, "failed", *ERRORS],
        periods=PERIODS,
    )


def decision(request: Request) -> Response:
    with reading(service_of(request).log.path) as database:
        if row := queries.decision(database, _number(request.path_params["number"])):
            return render(request, "decision", row=row)
    raise HTTPException(404)


def _period_key(request: Request) -> str:
    return key if (key := request.query_params.get("period", "")) in PERIODS else ""


def _number(text: str) -> int:
    return int(text) if re.fullmatch(r"[0-9]{1,18}", text) else 0


ROUTES = [Route("/", overview), Route("/agents", agents), Route("/log", log), Route("/log/{number}", decision)]
