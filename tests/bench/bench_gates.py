"""Diffs as fragments and the CI formats, each at one and ten times the size."""

import json
import shutil
import subprocess

from bench.harness import commit

FORMATS = ("sarif", "github", "junit", "html")


def run(bench):
    tree = shutil.copytree(bench.django / "django", bench.scratch / "gates", ignore=shutil.ignore_patterns("locale"))
    commit(tree)
    bench.report("`jev-chunk --diff`, nothing changed", f"{bench.median_ms('jev-chunk --diff HEAD', tree, 5):.0f} ms")
    files = sorted(path for path in tree.rglob("*.py") if path.stat().st_size > 2000)
    for count in (40, 400):
        subprocess.run(["git", "checkout", "-q", "."], cwd=tree, check=True)
        for path in files[:: len(files) // count][:count]:
            lines = path.read_text().split("\n")
            path.write_text("\n".join(line + "  # edited" * (at % 40 == 20) for at, line in enumerate(lines)))
        diff = subprocess.run(["git", "diff"], cwd=tree, check=True, capture_output=True).stdout
        measure(bench, f"`jev-chunk --from diff`, {count} files", "jev-chunk --from diff", tree, diff)
        output = measure(bench, f"`jev-chunk --diff`, {count} files", "jev-chunk --diff HEAD", tree)
        *fragments, summary = map(json.loads, output.splitlines())
        answer = {"score": 0.9, "judge": "jev", "rule": {"id": "edited", "question": "Is it edited?"}}
        records = [*(fragment | answer for fragment in fragments), summary]
        stream = "".join(json.dumps(record) + "\n" for record in records).encode()
        for name in FORMATS:
            command = f"jev-render --fail-above 0.8 --format {name}"
            measure(bench, f"`--format {name}`, {len(fragments):,} findings", command, tree, stream)


def measure(bench, what, command, tree, stdin=b""):
    watched = bench.run(command, tree, stdin, memory=True)
    seconds = min(bench.run(command, tree, stdin).seconds for _ in range(2))
    bench.report(what, f"{1000 * seconds:,.0f} ms, {watched.mib:.0f} MiB")
    return watched.stdout
