"""jev-check with no key, as a whole process, on claims about Flask's source."""

import ast
import json
from itertools import cycle, islice


def requests(tree):
    """One request a claim, of every provable kind, spread over every file of the package."""
    by_file = []
    for path in sorted(tree.glob("src/flask/**/*.py")):
        name, lines, found = path.relative_to(tree).as_posix(), path.read_text().split("\n"), []
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.FunctionDef):
                called = (call.func.id for call in ast.walk(node) if isinstance(getattr(call, "func", None), ast.Name))
                texts = (
                    f"`{node.name}` is defined at line {node.lineno} of {name}.",
                    f"`{node.name}` calls `{next(called, 'open')}`.",
                    f"`{node.name}` takes a parameter named `name`.",
                    f"The cited lines contain ``{lines[node.end_lineno - 1].strip()} ``.",
                    f"`{node.name}` is safe to call from any thread.",
                )
                evidence = [{"id": "e", "source": f"{name}:{node.lineno}-{node.end_lineno}"}]
                found += [{"claims": [{"id": "c", "text": text}], "evidence": evidence} for text in texts]
        by_file.append(found[:60])
    return [request for found in by_file for request in found]


def as_input(chosen):
    return "".join(json.dumps(request) + "\n" for request in chosen).encode()


def run(bench):
    tree = bench.flask
    available = requests(tree)
    # The largest file, since a proof parses the file that is cited.
    evidence = [{"id": "e", "source": "src/flask/app.py"}]
    sentence = {"id": "c", "text": "`wsgi_app` calls `full_dispatch_request`."}
    structured = {"id": "c", "assert": {"type": "calls", "subject": "wsgi_app", "callee": "full_dispatch_request"}}
    for what, claim in (("a sentence", sentence), ("a structured assertion", structured)):
        stdin = as_input([{"claims": [claim], "evidence": evidence}])
        assert b'"verdict":"supported"' in bench.run(["jev-check"], tree, stdin).stdout
        bench.report(
            f"one claim, {what}", f"{bench.median_ms(['jev-check'], tree, stdin=stdin):.0f} ms", "under 200 ms"
        )
    for count, target in ((1000, "under 2 s"), (10_000, "")):
        stdin = as_input(islice(cycle(available), count))
        seconds = bench.median_ms(["jev-check"], tree, runs=3, stdin=stdin) / 1000
        done = bench.run(["jev-check"], tree, stdin, memory=True)
        proved = json.loads(done.stdout.splitlines()[-1])["counts"]
        settled = proved["supported"] + proved["contradicted"]
        bench.report(f"{count:,} claims ({settled:,} proved)", f"{seconds:.2f} s, {done.mib:.0f} MiB", target)
    gate = {"id": "c", "assert": {"type": "calls", "callee": "pickle.loads", "scope": "tree", "expect": "absent"}}
    elapsed = bench.median_ms(["jev-check"], bench.django, runs=3, stdin=as_input([{"claims": [gate]}]))
    bench.report("one assertion on all of Django", f"{elapsed / 1000:.2f} s")
