"""The graph's commands on Django, as whole processes."""

import ast
import random
import statistics

DEFINITIONS = 50
IMPACTS = 15
COMMON_NAMES = ("get", "save", "filter")
SEARCH = ["jev-search", "--mode", "lexical", "where is session expiry handled"]


def random_definitions(tree):
    """Places of functions and methods outside the tests, as Python's own parser finds them."""
    places = [
        f"{path.relative_to(tree)}:{node.lineno}"
        for path in sorted((tree / "django").rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    ]
    return random.Random(0).sample(places, DEFINITIONS)


def run(bench):
    tree = bench.django
    places = random_definitions(tree)

    def ask(*question):
        return bench.run(["jev-graph", *question], tree).seconds

    bench.clear_cache()
    bench.run(SEARCH, tree)
    bench.await_resident()
    first = [ask("who-calls", place) for place in places]
    bench.report(
        "`who-calls` on Django when its files are not yet parsed: median; worst",
        f"{1000 * statistics.median(first):.0f} ms; {max(first):.1f} s",
    )

    # In turns, so that a change in the machine's load falls on both alike.
    rounds = [(bench.run(SEARCH, tree).seconds, ask("who-calls", place)) for place in places]
    search, callers = (1000 * statistics.median(times) for times in zip(*rounds, strict=True))
    bench.report(
        f"`who-calls` over {DEFINITIONS} random definitions, against a warm search",
        f"{callers:.0f} ms against {search:.0f} ms: {callers / search:.2f} times",
        "≤ 2 times",
    )

    for name in COMMON_NAMES:
        cold = ask("who-calls", name)
        warm = statistics.median(ask("who-calls", name) for _ in range(3))
        bench.report(f"`who-calls {name}`", f"{warm:.2f} s ({cold:.1f} s the first time)", "< 2 s")

    impacts = [min(ask("impact", place, "--depth", "3") for _ in range(2)) for place in places[:IMPACTS]]
    bench.report(
        f"`impact --depth 3` over {IMPACTS} random definitions: median; worst",
        f"{statistics.median(impacts):.2f} s; {max(impacts):.2f} s",
        "< 2 s",
    )
    widely_used = min(ask("impact", "django.urls.reverse", "--depth", "3") for _ in range(2))
    bench.report("`impact --depth 3` of `reverse`, which over a thousand tests reach", f"{widely_used:.2f} s", "< 2 s")
