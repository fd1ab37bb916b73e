"""What the dashboard reads from the decision log. No query's cost grows with the number of decisions."""

import sqlite3
import time
from bisect import bisect_left
from collections import Counter, defaultdict
from itertools import accumulate
from typing import NamedTuple

from jevkit.decide.guidance import GUIDANCE

PAGE_ROWS = 50
MOST_CALLERS = 200
LAST_ID = 2**63 - 1
_FAILED = f"outcome NOT IN {GUIDANCE}"
_TOTALS = f"sum(calls), sum(calls * ({_FAILED})), sum(tokens), sum(cost)"


class Period(NamedTuple):
    title: str
    # In seconds; one of those in the spans table.
    span: int
    steps: int
    time_format: str

    def starts(self) -> range:
        last = int(time.time()) // self.span * self.span
        return range(last - (self.steps - 1) * self.span, last + 1, self.span)

    def label(self, start: int) -> str:
        return time.strftime(self.time_format, time.gmtime(start))


PERIODS = {
    "1h": Period("hour", 60, 60, "%H:%M"),
    "24h": Period("24 hours", 3600, 24, "%H:%M"),
    "7d": Period("7 days", 21600, 28, "%a %H:%M"),
    "30d": Period("30 days", 86400, 30, "%d %b"),
    "90d": Period("90 days", 86400, 90, "%d %b"),
}


class Totals(NamedTuple):
    calls: int = 0
    errors: int = 0
    tokens: int = 0
    cost: float = 0
    median_ms: float | None = None
    p95_ms: float | None = None


class Usage(NamedTuple):
    whole: Totals
    by_start: dict[int, Totals]
    # Calls by each value of "caller", "tool" and "outcome".
    shares: dict[str, Counter[str]]


def usage(database: sqlite3.Connection, period: Period) -> Usage:
    starts = period.starts()
    within, limits = "WHERE span = ? AND start BETWEEN ? AND ?", (period.span, starts[0], starts[-1])
    durations: dict[int, Counter[float]] = defaultdict(Counter)
    all_durations: Counter[float] = Counter()
    for start, ms, calls in database.execute(f"SELECT start, ms, calls FROM latency {within}", limits):
        durations[start][ms] = calls
        all_durations[ms] += calls
    by_start = dict.fromkeys(starts, Totals())
    for start, *sums in database.execute(f"SELECT start, {_TOTALS} FROM usage {within} GROUP BY start", limits):
        by_start[start] = Totals._make([*sums, *_percentiles(durations[start])])
    shares: dict[str, Counter[str]] = {column: Counter() for column in ("caller", "tool", "outcome")}
    query = f"SELECT caller, tool, outcome, sum(calls) AS calls FROM usage {within} GROUP BY caller, tool, outcome"
    for row in database.execute(query, limits):
        for column, counter in shares.items():
            counter[row[column]] += row["calls"]
    sums = [sum(column) for column in zip(*(totals[:4] for totals in by_start.values()), strict=True)]
    return Usage(Totals._make([*sums, *_percentiles(all_durations)]), by_start, shares)


def _percentiles(calls_by_ms: Counter[float]) -> tuple[float | None, float | None]:
    if not calls_by_ms:
        return None, None
    durations = sorted(calls_by_ms)
    running = list(accumulate(calls_by_ms[ms] for ms in durations))
    return durations[bisect_left(running, 0.5 * running[-1])], durations[bisect_left(running, 0.95 * running[-1])]


def callers(database: sqlite3.Connection, period: Period) -> list[sqlite3.Row]:
    """The busiest callers, each with its totals, its calls by start as JSON, and its latest decision."""
    return database.execute(
        f"""
        WITH steps (caller, start, calls, errors, tokens, cost, ms) AS (
            SELECT caller, start, {_TOTALS}, sum(ms) FROM usage WHERE span = ? AND start >= ? GROUP BY start, caller
        ), busiest AS (
            SELECT caller, sum(calls) AS calls, sum(errors) AS errors, sum(tokens) AS tokens, sum(cost) AS cost,
                sum(ms) / sum(calls) AS mean_ms, json_group_object(CAST(start AS TEXT), calls) AS by_start
            FROM steps GROUP BY caller ORDER BY 2 DESC, caller LIMIT {MOST_CALLERS}
        )
        SELECT busiest.*, at, client_version, project FROM busiest
        LEFT JOIN decisions ON id = (SELECT max(latest) FROM kinds WHERE kinds.caller = busiest.caller)
        ORDER BY calls DESC, busiest.caller
        """,
        (period.span, period.starts()[0]),
    ).fetchall()


def recent_callers(database: sqlite3.Connection) -> list[str]:
    query = f"SELECT caller FROM kinds GROUP BY caller ORDER BY max(latest) DESC LIMIT {MOST_CALLERS}"
    return sorted(caller for (caller,) in database.execute(query))


class Filters(NamedTuple):
    """An empty value lets everything through."""

    caller: str = ""
    tool: str = ""
    # A guidance level, a type of error, or "failed" for every type.
    outcome: str = ""
    session: str = ""
    period: str = ""


class Page(NamedTuple):
    rows: list[sqlite3.Row]
    has_newer: bool
    has_older: bool


def log_page(database: sqlite3.Connection, filters: Filters, before: int = LAST_ID, after: int = 0) -> Page:
    """The decisions just before or just after a number, newest first. Pages stay put while decisions arrive."""
    floor = _last_id_before(database, PERIODS[filters.period].starts()[0]) if filters.period else 0

    def matching(low: int, high: int, order: str, limit: int) -> list[sqlite3.Row]:
        query = f"SELECT id FROM {_source(filters)} AND id > :low AND id < :high ORDER BY id {order} LIMIT {limit}"
        values = filters._asdict() | {"low": max(low, floor), "high": high}
        return database.execute(f"SELECT * FROM decisions WHERE id IN ({query}) ORDER BY id DESC", values).fetchall()

    rows = matching(after, before, "ASC" if after else "DESC", PAGE_ROWS)
    if not rows:
        return Page([], False, False)
    return Page(rows, bool(matching(rows[0]["id"], LAST_ID, "ASC", 1)), bool(matching(0, rows[-1]["id"], "DESC", 1)))


def _source(filters: Filters) -> str:
    tests = [f"{column} = :{column}" for column in ("caller", "tool", "outcome") if getattr(filters, column)]
    if filters.outcome == "failed":
        tests[-1] = _FAILED
    of_kind = " AND ".join(tests) or "TRUE"
    if filters.session:
        return f"decisions INDEXED BY decisions_by_session WHERE session_id = :session AND {of_kind}"
    if tests:
        # Naming every kind that matches lets SQLite read only the end of each one's run in the index.
        kinds = f"SELECT caller, tool, outcome FROM kinds WHERE {of_kind}"
        return f"decisions INDEXED BY decisions_by_kind WHERE (caller, tool, outcome) IN ({kinds})"
    return "decisions WHERE TRUE"


def _last_id_before(database: sqlite3.Connection, moment: float) -> int:
    row = database.execute("SELECT id FROM decisions WHERE at < ? ORDER BY at DESC LIMIT 1", (moment,)).fetchone()
    return int(row["id"]) if row else 0


def decision(database: sqlite3.Connection, number: int) -> sqlite3.Row | None:
    query = "SELECT * FROM decisions LEFT JOIN contents USING (id) WHERE id = ?"
    row: sqlite3.Row | None = database.execute(query, (number,)).fetchone()
    return row


def extent(database: sqlite3.Connection) -> sqlite3.Row:
    """How many decisions there are, since when, and the format's version. Only the oldest are ever deleted."""
    row: sqlite3.Row = database.execute(
        """
        SELECT coalesce((SELECT max(id) FROM decisions) - (SELECT min(id) FROM decisions) + 1, 0) AS decisions,
            (SELECT min(at) FROM decisions) AS oldest, user_version AS format FROM pragma_user_version
        """
    ).fetchone()
    return row
