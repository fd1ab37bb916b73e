"""Ranking by meaning, with the default model. It downloads the model, and embeds the whole of Django once."""

import asyncio
import fcntl
import json
import statistics
import time
from pathlib import Path

from bench.harness import DIRECT
from mcp import Client, StdioServerParameters

# No chunk of either tree holds nearly all the words of one of these, so `auto` uses the model.
PARAPHRASES = (
    "stop a hostile page from submitting on behalf of a visitor",
    "forget who somebody is once they have been idle",
    "shrink what is sent over the wire",
)
STRONG = "secret key"


def search(bench, env, tree, *arguments):
    """The run, and its summary."""
    run = bench.run(["jev-search", "--json", *arguments], tree, env=env, memory=True)
    return run, json.loads(run.stdout.splitlines()[-1])


def wait_for_workers(bench):
    for path in Path(bench.env["XDG_CACHE_HOME"]).glob("jevkit/vectors/*/worker.lock"):
        with path.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)


def measure_first(bench, env, title, tree):
    bench.clear_cache()
    started, is_django = time.perf_counter(), title == "Django"
    first, _ = search(bench, env, tree, "--mode", "semantic", PARAPHRASES[0])
    measured = f"{first.seconds:.1f} s, {first.mib:.0f} MiB"
    bench.report(f"no index to source searchable by meaning, {title}", measured, "45 s" * is_django)
    if is_django:
        meanwhile, _ = search(bench, env, tree, PARAPHRASES[1])
        bench.report(f"a search while the rest is embedded, {title}", f"{meanwhile.seconds:.2f} s")
    wait_for_workers(bench)
    seconds = time.perf_counter() - started
    size = sum(path.stat().st_size for path in Path(bench.env["XDG_CACHE_HOME"]).glob("jevkit/vectors/*/*"))
    bench.report(f"no index to everything embedded, {title}", f"{seconds:.0f} s, {size / 2**20:.1f} MiB stored")


def measure_later(bench, env, title, tree):
    run, summary = search(bench, env, tree, PARAPHRASES[1])
    assert summary["details"]["judge"] == "semantic" and "files_without_vectors" not in summary["counts"]
    times = [bench.median_ms(["jev-search", query], tree, runs=3, env=env) for query in PARAPHRASES]
    measured = f"{statistics.median(times):.0f} ms, {run.mib:.0f} MiB"
    bench.report(f"a search that uses the model, {title}", measured, "400 ms")
    alone = bench.median_ms(["jev-search", PARAPHRASES[0]], tree, runs=5, env=env | DIRECT)
    bench.report(f"the same with no resident process, {title}", f"{alone:.0f} ms", "400 ms")

    assert search(bench, env, tree, STRONG)[1]["details"]["judge"] == "lexical"
    for own in (env, None):
        bench.await_resident(own)
    # In turn, so that both see the same machine.
    pairs = [[bench.run(["jev-search", STRONG], tree, env=own).seconds for own in (env, None)] for _ in range(11)]
    with_model, without = (1000 * statistics.median(column) for column in zip(*pairs, strict=True))
    measured = f"{with_model:.0f} ms with the model, {without:.0f} ms without"
    bench.report(f"a strong word match, {title}", measured, "no slower")


def measure_edit(bench, env):
    path = bench.django / "django/utils/crypto.py"
    original, times = path.read_bytes(), []
    bench.await_resident(env)
    try:
        for number in range(5):
            path.write_bytes(original + f"\n\ndef shuffle_deck{number}(cards):\n    return cards[::-1]\n".encode())
            times.append(bench.run(["jev-search", PARAPHRASES[0]], bench.django, env=env).seconds)
    finally:
        path.write_bytes(original)
    bench.report("a search that uses the model after an edit, Django", f"{1000 * statistics.median(times):.0f} ms")


async def measure_mcp(bench, env, title, tree):
    command, times = str(bench.bin / "jev-serve"), []
    launch = StdioServerParameters(command=command, args=["--root", str(tree)], env=bench.env | env)
    async with Client(launch) as client:
        for query in PARAPHRASES * 7:
            started = time.perf_counter()
            result = await client.call_tool("semantic_search_code", {"query": query})
            times.append(time.perf_counter() - started)
            assert "words and meaning" in result.content[0].text
    bench.report(
        f"a search that uses the model over MCP, {title}", f"{1000 * statistics.median(times):.0f} ms", "120 ms"
    )


def run(bench):
    # The model has a folder of its own, so that the other benchmarks do not find it.
    env = {"XDG_DATA_HOME": str(bench.scratch / "model")}
    bench.run(["jev", "init", "--semantic"], bench.scratch, env=env)
    for title, tree in (("Flask", bench.flask), ("Django", bench.django)):
        measure_first(bench, env, title, tree)
        measure_later(bench, env, title, tree)
        asyncio.run(measure_mcp(bench, env, title, tree))
    measure_edit(bench, env)
