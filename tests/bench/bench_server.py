"""The team server, with a loopback stand-in for the provider that answers at once. The load comes from this process."""

import time
from statistics import median

import psutil
from jev_server import KEY, JevServer
from team_server import TeamServer, history, load, logged_ids, tool_call, write_log

CLIENTS, ROWS = 50, 1_000_000
PAGES = (
    *(f"{page}?period={period}" for page in ("/", "/agents") for period in ("1h", "24h", "7d", "30d", "90d")),
    *("/log", "/log?before=1000", "/log?after=500000", "/log/500000", "/log?session=s7", "/log?outcome=failed"),
    *(
        "/log?caller=claude",
        "/log?outcome=follow&period=30d",
        "/log?tool=jev_ask&after=9",
        "/log?tool=jev_ask&before=99",
    ),
    *("/log?caller=claude&tool=jev_ask&outcome=JEV_AUTH_FAILED", "/log?caller=opencode&outcome=failed&period=1h"),
    *("/integrations", "/settings", "/system", "/metrics", "/api/system/diagnostics"),
)


def run(bench):
    write_log(log := bench.scratch / "million.db", history(ROWS, days=89))
    with JevServer() as jev, TeamServer(log, env=bench.env | jev.env) as server:
        decisions(bench, server, jev)
        pages(bench, server)


def decisions(bench, server, jev):
    process = psutil.Process(server.process.pid)
    load(server.mcp_url, tool_call(), CLIENTS, 1)
    first, cpu, started = server.decide()["id"], sum(process.cpu_times()[:2]), time.perf_counter()
    answers = load(server.mcp_url, tool_call(), CLIENTS, 5)
    seconds, cpu = time.perf_counter() - started, sum(process.cpu_times()[:2]) - cpu
    rows = server.select(f"SELECT id, outcome FROM decisions WHERE id > {first} ORDER BY id")
    logged_once = [row["id"] for row in rows if row["outcome"] == "follow"] == logged_ids(answers)
    bench.report(f"decisions a second, {CLIENTS} clients", f"{len(answers) / seconds:.0f}", "at least 200")
    bench.report(f"each of those {len(answers):,} answered, and logged once", "yes" if logged_once else "NO", "yes")
    bench.report("server's CPU time for a decision", f"{1000 * cpu / len(answers):.1f} ms")

    direct = {
        "url": f"{jev.url}/v1/systemone",
        "body": jev.requests[-1].text,
        "headers": {"Authorization": f"Bearer {KEY}"},
    }
    for title, traffic in (
        ("one client", {"clients": 1}),
        (f"{CLIENTS} clients, 200 a second", {"clients": CLIENTS, "rate": 200}),
    ):
        through, without = (
            median(answer.seconds for answer in load(**target, **traffic, seconds=2))
            for target in ({"url": server.mcp_url, "body": tool_call()}, direct)
        )
        bench.report(f"added at the median, {title}", f"{1000 * (through - without):.1f} ms", "at most 10 ms")
    bench.report("server's memory after that", f"{process.memory_info().rss / 2**20:.0f} MiB")


def pages(bench, server):
    def ms(page):
        return 1000 * server.http.get(page).raise_for_status().elapsed.total_seconds()

    first_visits = {page: ms(page) for page in PAGES}
    slowest = max(first_visits, key=first_visits.get)
    bench.report(
        f"slowest first visit of {len(PAGES)} pages, {ROWS:,} rows",
        f"{first_visits[slowest]:.0f} ms (`{slowest}`)",
        "under 300 ms",
    )
    bench.report("median page on a second visit", f"{median(map(ms, PAGES)):.0f} ms")
