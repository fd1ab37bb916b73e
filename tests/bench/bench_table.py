"""Every local command and format, through each interface, on trees of five sizes. It takes about ten minutes."""

import asyncio
import json
import shutil
import time
from statistics import median

from bench.bench_mcp import connect, timed
from bench.harness import WORK, commit
from team_server import TeamServer

from jevkit.render.report import FORMATS

QUESTION = "where is the expiry time checked"
SLOW_SECONDS = 1.5


def tenfold(tree):
    if not (copies := WORK / f"{tree.name}-x10").exists():
        for number in range(10):
            shutil.copytree(tree, copies / f"copy{number}", ignore=shutil.ignore_patterns(".git"))
        commit(copies)
    return copies


def run(bench):
    # Each with a function that has callers.
    trees = {
        "itsdangerous": (bench.tree("itsdangerous", "2.2.0"), "want_bytes"),
        "Django": (bench.django, "get_random_string"),
        "10 × Django": (tenfold(bench.django), "get_random_string"),
        "Sphinx": (bench.tree("sphinx", "9.2.0"), "ensuredir"),
        "uv": (bench.tree("uv", "0.13.17"), "normalize_path"),
    }
    bench.clear_cache()
    columns = [dict(measure(bench, tree, symbol)) for tree, symbol in trees.values()]
    bench.report("milliseconds on", " · ".join(trees))
    for what in columns[0]:
        bench.report(what.replace("|", "\\|"), " · ".join(f"{column[what]:,.0f}" for column in columns))


def measure(bench, tree, symbol):
    def once(line, stdin=b""):
        return 1000 * bench.run(line, tree, stdin).seconds

    def usual(line, stdin=b""):
        first = once(line, stdin)
        return first if first > 1000 * SLOW_SECONDS else median(once(line, stdin) for _ in range(5))

    bench.await_resident()
    yield "(files)", len(bench.run(["git", "ls-files"], tree).stdout.splitlines())
    yield "`jev-search`, first", once(["jev-search", QUESTION])
    for name in FORMATS:
        yield f"`jev-search --format {name}`", usual(["jev-search", QUESTION, "--format", name])
    yield "`jev-graph who-calls`, first", once(["jev-graph", "who-calls", symbol])
    for question in ("who-calls", "callees", "find-usages", "brief", "impact", "search-symbols"):
        once(["jev-graph", question, symbol])
        yield f"`jev-graph {question}`", usual(["jev-graph", question, symbol])
    claim = {"id": "c", "assert": {"type": "defined", "subject": symbol, "scope": "tree"}}
    yield "`jev-check`, a claim about the whole tree", usual(["jev-check"], json.dumps({"claims": [claim]}).encode())
    yield "`jev doctor`", usual(["jev", "doctor"])
    for line in (
        "jev-walk",
        "jev-walk | jev-chunk",
        "jev-walk | jev-chunk | jev-rank Q | jev-pack | jev-score | jev-render",
        "jev-search Q --json | jev-render",
    ):
        yield f"`{line}`", usual(line.replace(" Q", f" '{QUESTION}'") + " > /dev/null")
    calls = {
        "semantic_search_code": {"query": QUESTION},
        "code_graph": {"command": "who-calls", "symbol": symbol},
        "check_claims": {"claims": [claim]},
    }
    yield from asyncio.run(over_stdio(bench, tree, calls))
    yield from over_http(bench, tree, calls)


async def over_stdio(bench, tree, calls):
    async with connect(bench, tree) as client:
        return [
            (f"`{name}`, MCP on stdio", median([(await timed(client, name, arguments))[0] for _ in range(7)]))
            for name, arguments in calls.items()
        ]


def over_http(bench, tree, calls):
    with TeamServer(bench.scratch / "table.db", "--root", tree, env=bench.env) as server:
        for name, arguments in calls.items():
            times = []
            for _ in range(7):
                started = time.perf_counter()
                assert not server.call(name, **arguments).json()["result"].get("isError")
                times.append(1000 * (time.perf_counter() - started))
            yield f"`{name}`, MCP over HTTP", median(times)
