"""Each file's facts, kept beside the index and valid for one content hash. Any trouble with them is a cache miss."""

import marshal
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import xxhash

from jevkit import progress, syntax
from jevkit.index.documents import file_key
from jevkit.index.folders import folder_of
from jevkit.index.store import Index
from jevkit.parallel import ordered_map
from jevkit.syntax.facts import Facts, extract
from jevkit.syntax.languages import has_grammar
from jevkit.tree.text import Skipped, content_hash, decode, read_bytes

_CHECK_BYTES = 8


class FactStore:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._folder = os.path.join(folder_of(index.root), "facts")

    def load(self, path: str, language: str) -> Facts | None:
        try:
            with open(self._entry(path), "rb", buffering=0) as file:
                data = file.read()
        except OSError:
            return None
        body = memoryview(data)[_CHECK_BYTES:]
        is_current = data[:_CHECK_BYTES] == _check(body, self._index.files[path], language)
        return Facts(marshal.loads(body)) if is_current else None

    def compute(self, files: Sequence[tuple[str, str]]) -> Iterator[Facts]:
        """Read and store the facts of each path and language, in order."""
        with suppress(OSError):
            os.mkdir(self._folder, 0o700)
        jobs = [(os.path.join(self._index.root, path), language, self._entry(path)) for path, language in files]
        return map(Facts, progress.track(ordered_map(_compute, jobs, batch_size=8), "Reading code", len(jobs)))

    def _entry(self, path: str) -> str:
        return f"{self._folder}/{file_key(path):016x}"


def _compute(job: tuple[str, str, str]) -> tuple[Any, ...]:
    path, language, entry = job
    try:
        data = read_bytes(path)
    except Skipped:
        data = b""
    packed = extract(decode(data), language).packed
    body = marshal.dumps(packed)
    # Written in place: what a kill, a full disk or a second writer leaves fails the check, and is written again.
    with suppress(OSError), open(os.open(entry, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(_check(body, content_hash(data), language) + body)
    return packed


def _check(body: bytes | memoryview, digest: str, language: str) -> bytes:
    """Binds an entry to its own bytes, the file's content, its language and the code that read it."""
    context = f"{_reader_version()} {digest} {language} {has_grammar(language)}"
    return xxhash.xxh3_64_digest(body, xxhash.xxh3_64_intdigest(context.encode()))


@cache
def _reader_version() -> int:
    stamps = []
    for folder in ("facts", "queries"):
        with os.scandir(os.path.join(syntax.__path__[0], folder)) as entries:
            stamps += [(entry.name, entry.stat().st_mtime_ns) for entry in entries if entry.is_file()]
    return xxhash.xxh3_64_intdigest(repr(sorted(stamps)).encode())
