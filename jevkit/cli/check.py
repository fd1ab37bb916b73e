"""jev-check"""

import os
from collections.abc import Iterator
from typing import BinaryIO

import click

from jevkit.check.claims import Checker, CheckOptions
from jevkit.check.evidence import as_evidence
from jevkit.check.requests import read_requests, read_text, validate
from jevkit.check.verdicts import FAIL_ON
from jevkit.cli.output import Output, output_options
from jevkit.cli.remote import remote_options
from jevkit.cli.runner import Console, command, run
from jevkit.errors import JevError
from jevkit.judge.options import RemoteOptions
from jevkit.records import FOUND, NOTHING_FOUND, Record, read_records


@command(
    "jev-check",
    examples=[
        ("Check one claim, finding its evidence", "jev-check --find --claim '`main` calls `parse`' --format text"),
        ("Check an agent's claims against the evidence that it cites", "jev-check claims.json | jev-render"),
        ("Check the citations and quotations in a report", "jev-check --from markdown report.md --format text"),
        (
            "Check a claim against fragments",
            "jev-chunk src/auth.py | jev-check --claim 'Sessions expire after an hour'",
        ),
        ("Gate a change on assertions, with no key", "jev-check --base origin/main rules.json --format github"),
    ],
)
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option(
    "--from",
    "input_format",
    type=click.Choice(("json", "markdown")),
    default="json",
    show_default=True,
    help="Read claim requests, or a report.",
)
@click.option("--claim", "claims", multiple=True, metavar="TEXT", help="Check TEXT against the fragments in the input.")
@click.option(
    "--find",
    is_flag=True,
    help="Look for evidence in the tree, also for a report's sentences that cite no file. "
    "With --claim, standard input is not read.",
)
@click.option("--base", "since", metavar="REV", help="Assertions about the change compare with the merge base of REV.")
@click.option(
    "--fail-on",
    type=click.Choice(FAIL_ON),
    default=FAIL_ON[0],
    show_default=True,
    help="Exit 1 for any claim that is not supported, or only for one that is contradicted or mixed.",
)
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1, min_open=True),
    metavar="P",
    help="The probability from which Jev's answer settles a claim.  [default: 0.8]",
)
@output_options(default="jsonl")
@remote_options
def check(
    console: Console,
    output: Output,
    remote: RemoteOptions,
    files: tuple[str, ...],
    input_format: str,
    claims: tuple[str, ...],
    find: bool,
    since: str | None,
    fail_on: str,
    threshold: float | None,
) -> None:
    """Check claims about code against their evidence.

    Reads requests of the form {"claims": [{"id", "text"}], "evidence": [{"id", "source"}]}, as one JSON object or as
    JSON Lines, and writes a verdict for each claim: supported, contradicted, mixed or unresolved. It reads all of its
    input first.

    Citations are verified against the tree. Claims on definitions, quotations, calls, parameters and values are proved
    from the code, with no model. The rest goes to Jev, and stays unresolved without a key and consent.
    """
    inputs = [os.path.realpath("/dev/stdin" if path == "-" else path) for path in files or "-"]
    options = CheckOptions(remote, threshold, fail_on, find, since, inputs=inputs)
    if input_format == "markdown":
        if claims:
            raise JevError("--claim reads fragments, so it cannot go with --from markdown")
        from jevkit.check.report import check_reports

        reports = [(path, read_text(stream, _prefix(path))) for path, stream in _streams(console, files, "a report")]
        output.show(check_reports(reports, console.summary, ".", options))
        return
    checker = Checker(console.summary, ".", options)
    if claims:
        checker.add(_request(claims, [] if find and not files else _fragments(console, files)))
    else:
        for path, stream in _streams(console, files, "claim requests"):
            if path.endswith((".md", ".markdown")):
                raise JevError(f"{path}: to check a report, add --from markdown")
            for line, request in read_requests(stream, _prefix(path)):
                checker.add(request, {"path": path, "line": line} if path else None)
    output.show(checker.finish())


def _streams(console: Console, files: tuple[str, ...], expects: str) -> Iterator[tuple[str, BinaryIO]]:
    for path in files or "-":
        if path == "-":
            yield "", console.stdin(expects)
        else:
            with open(path, "rb") as stream:
                yield path, stream


def _prefix(path: str) -> str:
    return f"{path}: " if path else ""


def _fragments(console: Console, files: tuple[str, ...]) -> list[Record]:
    summary = console.summary
    records = [
        record for _, stream in _streams(console, files, "fragments") for record in read_records(stream, summary)
    ]
    # "Nothing found" upstream only leaves the claims without evidence.
    if summary.status == NOTHING_FOUND:
        summary.status = FOUND
    return [record for record in records if record["kind"] == "fragment"]


def _request(claims: tuple[str, ...], fragments: list[Record]) -> Record:
    request = {
        "claims": [{"id": f"c{number}", "text": text} for number, text in enumerate(claims, 1)],
        "evidence": [{"id": f"e{number}"} | as_evidence(fragment) for number, fragment in enumerate(fragments, 1)],
    }
    validate(request, "--claim")
    return request


def main() -> None:
    run(check, "filter")
