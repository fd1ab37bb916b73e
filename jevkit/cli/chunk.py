"""jev-chunk"""

from collections.abc import Iterable

import click

from jevkit.cli.runner import Console, command, run
from jevkit.records import Record
from jevkit.sources import plain
from jevkit.sources.files import all_fragments, chunk_files
from jevkit.syntax.languages import TEXT
from jevkit.tree.text import decode
from jevkit.tree.walk import find_scopes

EXPECTS = {
    "records": "file records from jev-walk",
    "paths": "paths, one a line or ended by NUL",
    "diff": "a unified diff",
    "rg": "the output of rg --json",
    "trace": "a traceback or compiler messages",
    "text": "text",
}


@command(
    "jev-chunk",
    examples=[
        ("Cut a whole tree into fragments", "jev-walk | jev-chunk"),
        ("Show the functions in a traceback", "pytest 2>&1 | jev-chunk --from trace | jev-render"),
        ("Show the functions that a branch changes", "jev-chunk --diff origin/main | jev-render"),
    ],
)
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--from", "source", type=click.Choice(EXPECTS), help="What standard input holds.  [default: records]")
@click.option("--diff", "revision", metavar="REV", help="Take the change since the merge base with REV; runs git.")
@click.option("--language", default=TEXT, metavar="NAME", help="The language of --from text.")
def chunk(console: Console, paths: tuple[str, ...], source: str | None, revision: str | None, language: str) -> None:
    """Cut files into fragments at their definitions.

    Reads the files under each PATH, or else standard input, and streams fragment records. A diff, a match or a message
    becomes the function around it. Credential files are never read out.
    """
    if source and (paths or revision is not None):
        raise click.UsageError("--from reads standard input, so it takes neither a PATH nor --diff.")
    if revision is not None:
        from jevkit.sources.change import changed_fragments

        console.emit(changed_fragments(revision, paths, console.summary, "."))
    elif paths:
        console.emit(all_fragments(find_scopes(paths), console.summary))
    else:
        console.emit(_from_stdin(console, source or "records", language))


def _from_stdin(console: Console, source: str, language: str) -> Iterable[Record]:
    stream, summary = console.stdin(EXPECTS[source]), console.summary
    match source:
        case "paths":
            return chunk_files(plain.path_records(stream, summary), summary)
        case "diff":
            from jevkit.sources.diff import diff_fragments

            return diff_fragments(stream, summary, ".")
        case "rg":
            from jevkit.sources.rg import rg_fragments

            return rg_fragments(stream, summary)
        case "trace":
            from jevkit.sources.trace import trace_fragments

            return trace_fragments(decode(plain.read_all(stream, summary)), summary)
        case "text":
            return plain.text_fragments(stream, summary, language)
    return chunk_files(console.read(EXPECTS[source]), summary)


def main() -> None:
    run(chunk, "filter")
