"""What the index keeps of a file: one document for each chunk, and one for the file as a whole."""

import marshal
import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import xxhash

from jevkit.index.terms import spaced_terms

if TYPE_CHECKING:
    from jevkit.syntax.chunks import Chunk

_COMMENT = r"""(?m)^[ \t]*(?://|/?\*|#[ #!]|--|;;|\{-).*|(?s:\"\"\".*?(?:\"\"\"|\Z))"""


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
    # The rest are `spaced_terms`. The first is what tantivy indexes: the text, symbol, path and definitions.
    terms: str
    term_count: int
    body_length: int
    name_terms: str
    comment_terms: str


class FileEntry(NamedTuple):
    # " term:count" for each term in the file.
    vocabulary: str
    term_count: int
    name_terms: str
    chunk_count: int


class FileDocuments(NamedTuple):
    """Ready to be written: workers make these, and marshal is the cheapest way to store and load a tuple."""

    key: int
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
    in_path, find_comments = path_terms(path), re.compile(_COMMENT).findall
    documents, bodies, total = [], [], 0
    for number, (start, end, text, symbol, defines, whole, offset) in enumerate(chunks):
        bodies.append(body := spaced_terms(text))
        names = spaced_terms(symbol)
        indexed = (
            body + names + in_path + "".join([f" {definition_term(name)} " for name in defines if name.isidentifier()])
        )
        total += (count := indexed.count(" ") // 2)
        comments = spaced_terms(" ".join(find_comments(text)))
        entry = (path, number, start, end, symbol, defines, whole, offset, len(text))
        documents.append((indexed, marshal.dumps((*entry, indexed, count, len(body), names, comments))))
    counts = Counter("".join(bodies).split())
    vocabulary = "".join([f" {term}:{count}" for term, count in counts.items()]) + " "
    defined = spaced_terms(" ".join([name for chunk in chunks for name in chunk.defines]))
    return FileDocuments(
        file_key(path), marshal.dumps((vocabulary, counts.total(), defined, len(chunks))), documents, total
    )
