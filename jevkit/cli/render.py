"""jev-render"""

import io
import json
import math
import os
from collections.abc import Sequence
from typing import cast

import click

from jevkit.cli.output import Output, output_options
from jevkit.cli.runner import Console, command, run
from jevkit.errors import JevError
from jevkit.judge.outcome import conclude
from jevkit.records import FAILED, Record, Summary, read_records
from jevkit.render import gate
from jevkit.render.report import select


def _refuse_nan(_context: click.Context, _option: click.Parameter, value: float | None) -> float | None:
    # It passes any range check, and no score is over it.
    if value is not None and math.isnan(value):
        raise click.BadParameter("nan is not a number.")
    return value


@command(
    "jev-render",
    examples=[
        ("Show the three best matches", 'jev-walk | jev-chunk | jev-rank "retry with backoff" | jev-render --top 3'),
        (
            "Fail when a change seems to log a secret",
            'jev-chunk --diff main | jev-pack --ask "Is a secret logged?" | jev-score | jev-render --fail-above 0.8',
        ),
        ("Report claims to a CI server", "jev-check < claims.json | jev-render --format junit"),
    ],
)
@output_options()
@click.option("--top", type=click.IntRange(1), metavar="N", help="Show only the N best fragments.")
@click.option("--min-score", type=float, callback=_refuse_nan, metavar="S", help="Hide fragments that score under S.")
@click.option("--keep-order", is_flag=True, help="Keep the order of the input instead of sorting by score.")
@click.option(
    "--fail-above",
    type=click.FloatRange(0, 1),
    callback=_refuse_nan,
    metavar="P",
    help="Be a gate: exit 1 when Jev scores a fragment over P, or over its rule's own threshold.",
)
@click.option("--baseline", metavar="FILE", help="Waive the findings that FILE lists, and show them as suppressed.")
@click.option("--write-baseline", metavar="FILE", help="Accept every finding of this run, by adding it to FILE.")
def render(
    console: Console,
    output: Output,
    top: int | None,
    min_score: float | None,
    keep_order: bool,
    fail_above: float | None,
    baseline: str | None,
    write_baseline: str | None,
) -> None:
    """Show records as text, or as a report for an editor or a CI server.

    Reads all of its input first, drops duplicates and sorts fragments by score. It exits with the worst status that it
    read, so a pipeline needs no pipefail.

    With --fail-above, or when it reads verdicts, it is a gate: it exits 1 for a finding or a claim that is not
    supported, and 2 unless its input is whole. --top and --min-score change what is shown, never the status.
    """
    if baseline is not None and write_baseline is not None:
        raise click.UsageError("--write-baseline accepts every finding, so it takes no --baseline.")
    summary = console.summary
    records = select(_read_all(console), keep_order=True)
    is_gate = fail_above is not None or any(record["kind"] == "verdict" for record in records)
    findings = [record for record in records if gate.is_finding(record, fail_above)]
    if is_gate:
        gate.check_whole(records, summary, fail_above)
    if baseline is not None or write_baseline is not None:
        _use_baseline(findings, summary, baseline, write_baseline, is_gate)
    if is_gate:
        gate.settle(findings, summary)
    try:
        output.show(select(records, top, min_score, keep_order), fail_above=fail_above, save_pack=_save_pack)
    except TypeError, KeyError, AttributeError, ValueError:
        _blame_a_record(records)
        raise


def _blame_a_record(records: list[Record]) -> None:
    """Records are held to their whole schemas only after a failure, since that costs more than rendering them."""
    from importlib.resources import files

    from jsonschema import Draft202012Validator

    for kind in ("fragment", "verdict"):
        validator = Draft202012Validator(json.loads((files("jevkit") / "schemas" / f"{kind}.json").read_bytes()))
        errors = (error for record in records if record["kind"] == kind for error in validator.iter_errors(record))
        if error := next((error for error in errors if error.path), None):
            raise JevError(f"a {kind} record does not follow schemas/{kind}.json at {error.json_path}")


def _save_pack(fragments: Sequence[Record]) -> str | None:
    """A pack holds only places, so it cannot bring back a patch, or text that is in no file."""
    from jevkit.search.packs import save_pack

    is_on_disk = all("patch" not in fragment and os.path.isfile(fragment["path"]) for fragment in fragments)
    return save_pack(fragments) if is_on_disk else None


def _use_baseline(findings: list[Record], summary: Summary, read: str | None, write: str | None, is_gate: bool) -> None:
    from jevkit.render.baseline import waive, write_baseline
    from jevkit.tree.roots import Paths, find_root

    paths = Paths(find_root())
    if read is not None:
        waive(findings, read, paths, summary)
    elif not is_gate or summary.status == FAILED:
        summary.fail(f"{write} is not written: a baseline needs a whole run, with --fail-above or with verdicts")
    elif write is not None:
        write_baseline(write, findings, paths)
        for finding in findings:
            finding["suppressed"] = True


def _read_all(console: Console) -> list[Record]:
    summary = console.summary
    stream = cast("io.BufferedReader", console.stdin("records"))
    starts_blank = not stream.peek().strip()
    records = list(read_records(stream, summary))
    # An earlier stage's empty input is only a stop; our own means that the stage before us died.
    if starts_blank and "no_input" in summary.stops:
        summary.worsen(FAILED)
    if any(record["kind"] == "batch" for record in records):
        summary.stop("lost_batches", "the input holds batches that were never scored; put jev-score before jev-render")
    summary.require_all_batches()
    conclude(summary)
    return records


def main() -> None:
    run(render)
