"""jev-walk"""

import click

from jevkit.cli.runner import Console, command, run
from jevkit.sources.files import walk_records
from jevkit.tree.walk import find_scopes


@command(
    "jev-walk",
    examples=[
        ("List the files that a search covers", "jev-walk"),
        ("See what is left out, and why", "jev-walk --skipped | grep '\"skip\"'"),
    ],
)
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--skipped", is_flag=True, help="Also write a skip record for each excluded file.")
def walk(console: Console, paths: tuple[str, ...], skipped: bool) -> None:
    """List the searchable files of a tree.

    Writes one file record for each, as it goes. It lists what git lists, less credential files, binary, minified and
    generated files, lock files, dependency folders and what .jevignore names.
    """
    records = walk_records(find_scopes(paths), console.summary)
    console.emit(record for record in records if skipped or record["kind"] == "file")


def main() -> None:
    run(walk, "filter")
