"""What the index keeps of a file: one document for each chunk, and one for the file as a whole."""

import marshal
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import xxhash

from jevkit.index.terms import spaced_terms

if TYPE_CHECKING:
    from jevkit.syntax.chunks import Chunk

# Each branch opens with a fixed character, which lets the search skip ahead.
_COMMENT = r'''(\n[ \t]*+(?://|/?\*|#[ #!]|--|;;|\{-).*|"""[^"]*+(?:"(?!"")[^"]*+)*+(?:""")?)'''


class ChunkEntry(NamedTuple):
    path: str
    # Its place among the file's chunks.
    number: int
    start: int
    end: int
    symbol: str
    defines: tuple[str, ...]
    whole: tuple[int, int] | None
    offset: int | None
    size: int
    # What tantivy indexes, as `spaced_terms`: the comments, the other text, the symbol, path and definitions.
    terms: str
    term_count: int
    # Where in `terms` the comments end, and where the text does.
    comment_length: int
    body_length: int


class FileDocuments(NamedTuple):
    """Ready to be written: workers make these, and marshal is the cheapest way to store and load a tuple."""

    key: int
    # The terms of the names that the file defines.
    file: bytes
    # The terms to index, and the entry to store.
    chunks: list[tuple[str, bytes]]
    term_count: int


def file_key(path: str) -> int:
    return xxhash.xxh3_64_intdigest(path.encode(errors="backslashreplace")) >> 1


def definition_term(name: str) -> str:
    """The term of the chunks that define a name, exactly so spelled."""
    return "=" + name


def path_terms(path: str) -> str:
    folder, _, name = path.rpartition("/")
    return spaced_terms(f"{folder} {name.rpartition('.')[0] or name}")


def file_documents(path: str, chunks: Sequence[Chunk]) -> FileDocuments:
    in_path, split_at_comments = path_terms(path), re.compile(_COMMENT).split
    documents, total = [], 0
    for number, (start, end, text, symbol, defines, whole, offset) in enumerate(chunks):
        pieces = split_at_comments("\n" + text)
        comments, code = spaced_terms(" ".join(pieces[1::2])), spaced_terms(" ".join(pieces[::2]))
        defined = [f" {definition_term(name)} " for name in defines if name.isidentifier()]
        indexed = "".join([comments, code, spaced_terms(symbol), in_path, *defined])
        total += (count := indexed.count(" ") // 2)
        entry = (path, number, start, end, symbol, defines, whole, offset, len(text), indexed, count)
        documents.append((indexed, marshal.dumps((*entry, len(comments), len(comments) + len(code)))))
    names = spaced_terms(" ".join([name for chunk in chunks for name in chunk.defines]))
    return FileDocuments(file_key(path), marshal.dumps(names), documents, total)
