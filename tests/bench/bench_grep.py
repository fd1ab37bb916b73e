"""What jev-grep adds to a bare Python start."""

import shutil
import statistics

RUNS = 60


def run(bench):
    (bench.scratch / "notes.txt").write_text("the impact is small\n")
    commands = {
        "python": [bench.bin / "python", "-c", ""],
        "grep": [shutil.which("grep"), "impact", "notes.txt"],
        "jev-grep": [bench.bin / "jev-grep", "impact", "notes.txt"],
    }
    # In turns, so that a change in the machine's load falls on all alike.
    rounds = [
        {name: bench.run(command, bench.scratch).seconds for name, command in commands.items()} for _ in range(RUNS)
    ]
    ms = {name: 1000 * statistics.median(times[name] for times in rounds) for name in commands}
    bench.report("A bare Python start; grep itself", f"{ms['python']:.1f} ms; {ms['grep']:.1f} ms")
    bench.report(
        "`jev-grep` over a bare Python start, grep included", f"{ms['jev-grep'] - ms['python']:.1f} ms", "≤ 10 ms"
    )
