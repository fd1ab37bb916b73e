"""Files as records and as fragments."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from jevkit.config.settings import EXTENSIONS
from jevkit.errors import JevError
from jevkit.parallel import ordered_map
from jevkit.records import Record, Summary, fragment
from jevkit.syntax.chunks import Chunk, chunk_text
from jevkit.syntax.languages import TEXT, is_language, language_of
from jevkit.tree.exclusions import check_named
from jevkit.tree.text import Skipped, decode, flaw_in, read_bytes
from jevkit.tree.walk import Scope, note_flaws, note_skip, walk


def walk_records(scopes: Sequence[Scope], summary: Summary) -> Iterator[Record]:
    """A file record or a skip record for every file."""
    extensions = EXTENSIONS.get()
    summary.count("files", 0)
    for path, outcome in walk(scopes, summary):
        if isinstance(outcome, Skipped):
            yield {"kind": "skip", "path": path, "reason": outcome.reason, "detail": outcome.detail}
        else:
            yield {"kind": "file", "path": path, "size": outcome, "language": language_of(path, extensions)}


def language_named(given: str) -> str:
    """The language that a user means, by its name or by an extension of its files."""
    if (name := given.strip().lower()) == TEXT or is_language(name):
        return name
    if (language := language_of(f"file.{name}")) == TEXT:
        raise JevError(f"there is no language {given}; jev doctor lists them")
    return language


def chunk_fragment(path: str, chunk: Chunk) -> Record:
    return fragment(
        path,
        chunk.start,
        chunk.end,
        chunk.text,
        offset=chunk.offset,
        symbol=chunk.symbol or None,
        defines=list(chunk.defines) or None,
        whole=list(chunk.whole) if chunk.whole else None,
    )


def file_fragments(path: str, text: str, language: str | None = None) -> list[Record]:
    return [chunk_fragment(path, chunk) for chunk in chunk_text(text, language or language_of(path))]


def read_named(path: str, base: str = ".") -> bytes:
    """A file that the input names, which no walk has vetted. Raises `Skipped` for a credential or binary file."""
    absolute = os.path.join(base, path)
    try:
        data = read_bytes(absolute)
    except ValueError:
        raise Skipped("missing", "no file can have this name") from None
    check_named(absolute, data)
    return data


def chunk_files(records: Iterable[Record], summary: Summary, base: str = ".") -> Iterator[Record]:
    """Replace each file record with its fragments, which inherit any fields that were added to it."""
    flaws = {}
    summary.count("fragments", 0)
    for record, outcome, flaw in ordered_map(partial(_chunk_file, base), records):
        if not isinstance(outcome, Skipped):
            summary.count("fragments", len(outcome) if record["kind"] == "file" else 0)
            if flaw:
                flaws[record["path"]] = flaw
            yield from outcome
        elif outcome.reason == "missing":
            summary.fail(f"{record['path']}: {outcome.detail}")
        else:
            note_skip(summary, record["path"], outcome, named=True)
    note_flaws(summary, flaws)


def _chunk_file(base: str, record: Record) -> tuple[Record, list[Record] | Skipped, str]:
    if record["kind"] != "file":
        return record, [record], ""
    try:
        text = decode(data := read_named(record["path"], base))
    except Skipped as skipped:
        return record, skipped, ""
    added = {name: value for name, value in record.items() if name not in ("kind", "path", "size", "language")}
    fragments = file_fragments(record["path"], text, record.get("language"))
    return (
        record,
        [fragment | added | fragment for fragment in fragments] if added else fragments,
        flaw_in(data, text),
    )


def all_fragments(scopes: Sequence[Scope], summary: Summary) -> Iterator[Record]:
    """`jev-walk | jev-chunk`."""
    files = (record for record in walk_records(scopes, summary) if record["kind"] == "file")
    return chunk_files(files, summary, scopes[0].paths.base)
