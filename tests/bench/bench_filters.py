"""How fast files become fragments, and whether the streaming filters keep to flat memory."""

import json


def run(bench):
    *files, summary = bench.run(["jev-walk"], bench.django).stdout.splitlines(keepends=True)
    megabytes = sum(json.loads(line)["size"] for line in files) / 1e6
    seconds = bench.median_ms("jev-walk | jev-chunk > /dev/null", bench.django, runs=3) / 1000
    bench.report(
        f"`jev-walk \\| jev-chunk` on Django, {megabytes:.0f} MB", f"{megabytes / seconds:.1f} MB/s", "≥ 8 MB/s"
    )

    sample = b"".join(files[::10])
    growth(bench, "jev-chunk", sample, summary)
    *fragments, summary = bench.run(["jev-chunk"], bench.django, sample + summary).stdout.splitlines(keepends=True)
    packed = bench.run(["jev-pack", "retry", "--max-cost", "100"], bench.django, b"".join([*fragments, summary]))
    *batches, summary = packed.stdout.splitlines(keepends=True)
    growth(bench, "jev-score", b"".join(batches), summary)


def growth(bench, command, records, summary):
    once, tenfold = (
        bench.run(f"{command} > /dev/null", bench.django, records * times + summary, memory=True) for times in (1, 10)
    )
    bench.report(f"`{command}`, ten times the input: time", f"{tenfold.seconds / once.seconds:.1f}×", "≤ 12×")
    bench.report(f"`{command}`, ten times the input: memory", f"{once.mib:.0f} → {tenfold.mib:.0f} MiB", "flat")
