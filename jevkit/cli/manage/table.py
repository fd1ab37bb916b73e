"""What jev doctor, jev inspect and jev cache print: labelled lines, or the same facts as one JSON document."""

import json
from collections.abc import Iterable

import click

from jevkit.cli.runner import Console
from jevkit.records import Record
from jevkit.render.escape import visible

type Row = tuple[str, str]

json_option = click.option("--json", "as_json", is_flag=True, help="Write one JSON document instead of text.")


def show(console: Console, facts: Record, rows: Iterable[Row], as_json: bool) -> None:
    if as_json:
        console.write(json.dumps(facts, indent=2) + "\n")
    else:
        console.write("".join(f"{label:<11} {visible(text, single_line=True)}\n" for label, text in rows))


def size(number: int) -> str:
    return f"{number / 2**20:,.1f} MiB" if number >= 2**20 else f"{number / 2**10:,.0f} KiB"
