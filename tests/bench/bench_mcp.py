"""jev-serve on stdio, as the official client sees it."""

import asyncio
import json
import statistics
import time

import psutil
from mcp import Client, StdioServerParameters

QUESTIONS = (
    "where is session expiry handled",
    "sign a cookie with the secret key",
    "load a template from the file system",
    "build a URL for a view",
    "handle an uncaught exception in a request",
)
# For each tree: a function with several callers, and a line inside a function.
SUBJECTS = {
    "Flask": ("get_debug_flag", "src/flask/app.py:900"),
    "Django": ("get_random_string", "django/urls/base.py:50"),
}
WARM_CALLS, SOAK_CALLS = 15, 5000


def calls_for(symbol, place):
    claim = {"id": "c", "assert": {"type": "defined", "subject": symbol, "scope": "tree"}}
    return {
        "semantic_search_code": [{"query": question} for question in QUESTIONS],
        "code_graph": [{"command": "who-calls", "symbol": symbol}],
        "open_code": [{"locations": [place]}],
        "check_claims": [{"claims": [claim]}],
    }


def connect(bench, tree):
    launch = StdioServerParameters(command=str(bench.bin / "jev-serve"), args=["--root", str(tree)], env=bench.env)
    return Client(launch)


def server_process():
    [server] = [child for child in psutil.Process().children() if "jev-serve" in " ".join(child.cmdline())]
    return server


def cpu_ms(process):
    """Its own, and that of the children that it has waited for."""
    return 1000 * sum(process.cpu_times()[:4])


async def timed(client, name, arguments):
    """Milliseconds, and the size of the answer."""
    started = time.perf_counter()
    result = await client.call_tool(name, arguments)
    assert not result.is_error, result.content[0].text
    return 1000 * (time.perf_counter() - started), len(result.content[0].text.encode())


async def measure_start(bench):
    times = []
    for _ in range(5):
        client, started = connect(bench, bench.django), time.perf_counter()
        async with client:
            tools = (await client.list_tools()).tools
            times.append(time.perf_counter() - started)
            cpu = cpu_ms(server_process()) / 1000
    size = len(json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]))
    bench.report("launch to the list of tools", f"{statistics.median(times):.2f} s ({cpu:.2f} s of CPU)", "1.5 s")
    bench.report("the list of tools", f"{size:,} bytes")


async def measure_tools(bench, title, tree):
    bench.clear_cache()
    largest = 0
    async with connect(bench, tree) as client:
        for name, calls in calls_for(*SUBJECTS[title]).items():
            first, _ = await timed(client, name, calls[0])
            cpu = cpu_ms(server_process())
            answers = [await timed(client, name, calls[n % len(calls)]) for n in range(WARM_CALLS)]
            cpu = (cpu_ms(server_process()) - cpu) / WARM_CALLS
            times, sizes = zip(*answers, strict=True)
            largest = max(largest, *sizes)
            target = "80 ms warm" if (title, name) == ("Django", "semantic_search_code") else ""
            measured = f"{statistics.median(times):.0f} ms warm ({cpu:.0f} ms of CPU), {first:,.0f} ms first"
            bench.report(f"{name}, {title}", measured, target)
    bench.report(f"largest answer, {title}", f"{largest:,} bytes", "under 8 KB")


async def measure_memory(bench):
    calls = [(name, arguments) for name, group in calls_for(*SUBJECTS["Flask"]).items() for arguments in group]
    # One check of the whole tree to about fifty other calls.
    calls = calls[:-1] * 7 + calls[-1:]
    mib = []
    async with connect(bench, bench.flask) as client:
        server = server_process()
        for number in range(1, SOAK_CALLS + 1):
            name, arguments = calls[number % len(calls)]
            # A new word each time, so that a cache without a bound would show.
            await timed(
                client, name, {"query": f"{arguments['query']} w{number}"} if "query" in arguments else arguments
            )
            if number in (SOAK_CALLS // 10, SOAK_CALLS // 2, SOAK_CALLS):
                mib.append(f"{server.memory_info().rss / 2**20:.0f}")
    bench.report("memory after 500, 2,500 and 5,000 mixed calls, Flask", f"{', '.join(mib)} MiB", "flat")


def run(bench):
    asyncio.run(measure_start(bench))
    asyncio.run(measure_tools(bench, "Flask", bench.flask))
    asyncio.run(measure_tools(bench, "Django", bench.django))
    asyncio.run(measure_memory(bench))
