"""The options that choose an output format, and showing records in it."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, NamedTuple

import click

from jevkit.cli.runner import Console
from jevkit.config.settings import BUDGET_BYTES
from jevkit.records import Record
from jevkit.render.report import FORMATS, Report, render


class Output(NamedTuple):
    console: Console
    format: str
    budget_bytes: int

    @property
    def is_budgeted(self) -> bool:
        return self.format in ("text", "markdown")

    def report(self, records: list[Record], **fields: Any) -> Report:
        return Report(records, self.console.summary.record(), self.budget_bytes, self.console.colour, **fields)

    def show(self, records: list[Record], **fields: Any) -> None:
        """Render records and the summary, once the status is final. `fields` are those of `Report`."""
        self.console.writes_records = False
        self.console.write(render(self.report(records, **fields), self.format))


def output_options(
    default: str = "text", formats: Sequence[str] = FORMATS
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add --format, --json, --budget-bytes, -l and -0, and pass them to the function as `output`."""

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @click.option(
            "--format",
            "format_name",
            type=click.Choice(formats),
            default=default,
            show_default=True,
            help="How to write the result.",
        )
        @click.option("--json", "as_json", is_flag=True, help="Write records; short for --format jsonl.")
        @click.option(
            "--budget-bytes",
            type=click.IntRange(300),
            metavar="N",
            help="The most that text or markdown may take.  [default: 8000]",
        )
        @click.option("-l", "--files-with-matches", "as_paths", is_flag=True, help="Write only paths, one a line.")
        @click.option("-0", "--null", is_flag=True, help="Write only paths, each ended by NUL, for xargs -0.")
        @wraps(function)
        def with_output(
            console: Console,
            format_name: str,
            as_json: bool,
            budget_bytes: int | None,
            as_paths: bool,
            null: bool,
            **options: Any,
        ) -> None:
            chosen = "null" if null else "paths" if as_paths else "jsonl" if as_json else format_name
            console.writes_records = chosen == "jsonl"
            function(console, output=Output(console, chosen, BUDGET_BYTES.get(budget_bytes)), **options)

        return with_output

    return decorate
