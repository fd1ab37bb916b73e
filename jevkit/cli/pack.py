"""jev-pack"""

import os

import click

from jevkit.cli.remote import CAPS, PARTIAL, PROVIDER, some_remote_options
from jevkit.cli.runner import Console, command, run
from jevkit.errors import JevError
from jevkit.judge.batches import pack_records
from jevkit.judge.options import RemoteOptions


@command(
    "jev-pack",
    examples=[
        ("See exactly what a full scan would send", 'jev-walk | jev-chunk | jev-pack "where do sessions expire"'),
        ("Judge a shortlist", 'jev-walk | jev-chunk | jev-rank "retry" --top 60 | jev-pack | jev-score | jev-render'),
        ("Ask about a change", 'jev-chunk --diff main | jev-pack --ask "Is a secret logged?" | jev-score | jev-render'),
    ],
)
@click.argument("query", required=False)
@click.option("--ask", multiple=True, metavar="QUESTION", help="Ask this of every fragment. May be repeated.")
@click.option(
    "--rules",
    "rule_files",
    multiple=True,
    metavar="FILE",
    help="Ask the questions in a TOML file of rules, each with an id, globs, a threshold and a severity.",
)
@click.option(
    "--root",
    "folders",
    multiple=True,
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False),
    help="What jev-score --allow-remote covers. May be repeated.  [default: the working directory's root]",
)
@some_remote_options(*PROVIDER, *CAPS, *PARTIAL)
def pack(
    console: Console,
    query: str | None,
    ask: tuple[str, ...],
    rule_files: tuple[str, ...],
    folders: tuple[str, ...],
    remote: RemoteOptions,
) -> None:
    """Pack fragments into requests for Jev, without sending anything.

    Each batch record holds one request exactly as jev-score would send it, with secrets masked, and its estimated
    tokens. QUERY defaults to the one that jev-rank was given. Reads all of its input first, to put the most promising
    fragments in front and to check the caps on the whole run.
    """
    if (ask or rule_files) and query is not None:
        raise JevError("give a QUERY or questions, not both; each question needs its own --ask")
    remote = remote._replace(roots=tuple(map(os.path.realpath, folders)))
    console.emit(pack_records(console.read("fragment records"), query, ask, rule_files, remote, console.summary))


def main() -> None:
    run(pack, "filter")
