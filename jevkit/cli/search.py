"""jev-search"""

import os
from typing import BinaryIO

import click

from jevkit.cli.output import Output, output_options
from jevkit.cli.ranking import ranking_options
from jevkit.cli.remote import mode_option, remote_options
from jevkit.cli.runner import Console, command, run
from jevkit.config.settings import QUERY_CHARS
from jevkit.errors import JevError
from jevkit.judge.options import RemoteOptions
from jevkit.search.find import Request, search
from jevkit.search.packs import save_pack
from jevkit.tree.text import decode
from jevkit.tree.walk import find_scopes


@command(
    "jev-search",
    examples=[
        ("Find code by what it does", 'jev-search "where is session expiry handled"'),
        ("Search only the Python under src, as records", 'jev-search "retry with backoff" src --lang python --json'),
        ("Open the best files in an editor", 'jev-search -0 --top 3 "parse the settings" | xargs -0 -o vim'),
    ],
)
@click.argument("words", nargs=-1, metavar="QUERY [PATH]...")
@click.option("--query", metavar="TEXT", help="The query; every argument is then a PATH.")
@click.option("--query-file", type=click.File("rb"), metavar="FILE", help="Read the query from FILE, or - for stdin.")
@click.option(
    "--scope", "--path", "scopes", multiple=True, metavar="PATH", help="Search only here; as a PATH argument."
)
@click.option(
    "--root", "roots", multiple=True, metavar="DIR", help="Search this root. Repeat it to rank several as one."
)
@click.option("--top", type=click.IntRange(1), default=20, show_default=True, metavar="N", help="How many results.")
@click.option("--lang", "--language", "languages", multiple=True, metavar="NAME", help="Search only this language.")
@click.option(
    "-g", "--glob", "globs", multiple=True, metavar="GLOB", help="Search only matching files; !GLOB leaves them out."
)
@click.option("--full-scan", is_flag=True, help="Let Jev judge every fragment, not only the local shortlist.")
@ranking_options
@output_options()
@mode_option
@remote_options
def search_command(
    console: Console,
    words: tuple[str, ...],
    query: str | None,
    query_file: BinaryIO | None,
    scopes: tuple[str, ...],
    roots: tuple[str, ...],
    top: int,
    languages: tuple[str, ...],
    globs: tuple[str, ...],
    full_scan: bool,
    terms: tuple[str, ...],
    explain: bool,
    output: Output,
    mode: str,
    remote: RemoteOptions,
) -> None:
    """Find code by what it does.

    Answers with the best few functions in full, then other likely places, then what was covered. It searches the
    working directory, or each PATH, through an index that it builds on first use and brings up to date on every run.
    Nothing leaves this machine without a key and consent; see jev init.

    Exits 0 when it found something, 1 when it found nothing, and 2 on an error.
    """
    paths = [*words, *scopes]
    if query_file:
        if query is not None:
            raise click.UsageError("Give either --query or --query-file.")
        query = decode(query_file.read(4 * QUERY_CHARS.get() + 8)).strip()
    elif query is None:
        if not words:
            raise click.UsageError("Give a QUERY.")
        query = paths.pop(0)
        if stray := next((word for word in words[1:] if word.isalpha() and not os.path.lexists(word)), None):
            raise JevError(f"{stray}: no such file or folder; put a query of several words in quotes")
    budget_bytes = output.budget_bytes if output.is_budgeted else None
    request = Request(
        query, find_scopes(paths, roots), top, mode, terms, languages, globs, explain, budget_bytes, remote, full_scan
    )
    fragments = search(request, console.summary)
    output.show(fragments, save_pack=save_pack)


def main() -> None:
    run(search_command)
