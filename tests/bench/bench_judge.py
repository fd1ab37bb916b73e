"""Asking Jev, against a loopback stand-in with a fixed latency. These are figures of jevkit, never of Jev."""

import json
import statistics

from jev_server import JevServer

LATENCY = 0.4
CONNECTIONS = 8
QUERIES = ("where is session expiry handled", "filter a queryset by a related field", "send mail over a TLS connection")
EDITED = "django/utils/crypto.py"


def run(bench):
    tree = bench.django
    with JevServer(latency=LATENCY) as server:
        env = server.env | {"JEVKIT_ALLOW_REMOTE": "1", "JEVKIT_REMOTE_CONNECTIONS": str(CONNECTIONS)}
        _rerank(bench, tree, server, env)
        _full_scan(bench, tree, server, env)


def _rerank(bench, tree, server, env):
    def median_ms(*flags):
        commands = (["jev-search", query, *flags] for query in QUERIES)
        return statistics.median(bench.median_ms(command, tree, runs=3, env=env) for command in commands)

    local = median_ms("--mode", "lexical")
    extra = median_ms("--mode", "jev", "--no-cache") - 1000 * LATENCY
    trips = len(server.requests) / (4 * len(QUERIES))
    measured = f"{trips:g} round trip + {extra:.0f} ms (the local search alone: {local:.0f} ms)"
    bench.report("Reranked search of Django, whole process", measured, "1 + at most 200 ms")


def _full_scan(bench, tree, server, env):
    def scan(**options):
        server.requests.clear()
        command = ["jev-search", QUERIES[0], "--full-scan", "--mode", "jev", "--json"]
        done = bench.run(command, tree, env=env, **options)
        return done, json.loads(done.stdout.splitlines()[-1])["counts"]

    done, counts = scan(memory=True)
    sending = max(request.ended for request in server.requests) - min(request.started for request in server.requests)
    busy = sum(request.ended - request.started for request in server.requests) / CONNECTIONS
    size = f"{counts['judged']:,} fragments in {counts['requests']} requests"
    bench.report("Full scan of Django", f"{size}, {done.seconds:.1f} s, of which {sending:.1f} s sending")
    opened = len({request.connection for request in server.requests})
    bench.report("Its connections are busy", f"{busy / sending:.1%} of the sending, on {opened} connections", "90%")
    bench.report("Its peak memory", f"{done.mib:.0f} MiB", "under 200 MiB")

    done, _ = scan()
    bench.report("The same scan again", f"{len(server.requests)} requests, {done.seconds:.1f} s", "0 requests")

    original = (file := tree / EDITED).read_text()
    try:
        file.write_text(original.replace("for i in range(length)", "for _ in range(length)"))
        scan()
    finally:
        file.write_text(original)
    bench.report("After editing one function", f"{len(server.questions)} fragment sent", "1")
