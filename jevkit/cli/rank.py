"""jev-rank"""

import click

from jevkit.cli.ranking import ranking_options
from jevkit.cli.runner import Console, command, run
from jevkit.errors import JevError
from jevkit.rank.question import check_query
from jevkit.rank.ranker import rank_fragments


@command(
    "jev-rank",
    examples=[
        ("Find the five best fragments", 'jev-walk | jev-chunk | jev-rank "retry with backoff" --top 5 | jev-render')
    ],
)
@click.argument("query")
@click.option("--top", type=click.IntRange(1), default=60, show_default=True, metavar="N", help="How many to keep.")
@ranking_options
@click.option(
    "--mode",
    type=click.Choice(["auto", "lexical", "semantic"]),
    default="auto",
    show_default=True,
    help="lexical ranks by words; semantic by meaning too, fetching the model if need be; auto uses the model once it "
    "is there, unless the words match strongly.",
)
def rank(console: Console, query: str, top: int, terms: tuple[str, ...], explain: bool, mode: str) -> None:
    """Rank fragments for a query, on this machine.

    Reads all of its input, then writes a query record and the best fragments with their scores. Over a whole root it
    ranks as jev-search does.
    """
    check_query(query)
    fragments, has_files = [], False
    for record in console.read("fragment records from jev-chunk"):
        if record["kind"] == "fragment":
            fragments.append(record)
        elif record["kind"] != "query":
            has_files |= record["kind"] == "file"
            console.emit([record])
    if has_files and not fragments:
        raise JevError("expects fragments, and was given files; put jev-chunk before jev-rank")
    ranked = rank_fragments(query, fragments, console.summary, top, terms, explain, mode)
    console.emit([{"kind": "query", "text": query}, *ranked])


def main() -> None:
    run(rank, "filter")
