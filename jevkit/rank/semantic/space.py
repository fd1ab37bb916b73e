"""The files that one search covers, as vectors: which are missing, making those, and comparing them with a query."""

import marshal
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import batched
from typing import NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from jevkit import progress
from jevkit.config.folders import replace_file
from jevkit.index.documents import ChunkEntry
from jevkit.index.store import Index
from jevkit.rank.semantic import cards
from jevkit.rank.semantic.cards import MOST_TOKENS, Texts, file_texts, is_source
from jevkit.rank.semantic.encoder import load_encoder
from jevkit.rank.semantic.model import Model
from jevkit.rank.semantic.vectors import Floats, Vectors, as_keys, text_keys
from jevkit.tree import kinds
from jevkit.tree.text import Skipped, content_hash, decode, read_bytes, split_lines

# The symbol and the text of each chunk of a file.
type Chunks = list[tuple[str, str]]

_KEY_BYTES = 8
# So many texts are embedded between two looks at the clock, and are all that an interruption loses.
_STEP_TEXTS = 48
_GROUP_FILES = 16
_SAVE_SECONDS = 5


class Cosines(NamedTuple):
    """How near a query is to some files. NaN stands for a vector that is missing."""

    paths: list[str]
    # One for each file.
    chunk_counts: NDArray[np.intp]
    is_source: NDArray[np.bool_]
    name: Floats
    # One for each chunk, file after file.
    cards: Floats
    wholes: Floats


class Gaps(NamedTuple):
    """The files that lack vectors, in the order in which they get them."""

    source_cards: list[str]
    other_cards: list[str]
    wholes: list[str]


class _Layout(NamedTuple):
    """The files that have been read. For each kind of text: how many each has, and the row of each text or -1."""

    paths: list[str]
    counts: Texts[NDArray[np.intp]]
    rows: Texts[NDArray[np.intp]]


class Space:
    def __init__(self, root: str, model: Model, paths: list[str], read: Callable[[str], Chunks | None]) -> None:
        self.root = root
        self.model = model
        self.paths = paths
        self.read = read
        self.vectors = Vectors(root, model)
        # The fields of a `Texts` of packed keys, for each file that has been read.
        self.keys: dict[str, tuple[bytes, ...]] = {}
        self._layout: _Layout | None = None

    def learn(self, path: str) -> Texts[list[str]]:
        if (chunks := self.read(path)) is None:
            return Texts([], [], [])
        texts = file_texts(path, chunks)
        self.keys[path], self._layout = tuple(map(text_keys, texts)), None
        return texts

    def save(self) -> None:
        """Keep `keys` for the next search, where the files outlast this one."""

    def gaps(self) -> Gaps:
        paths, counts, rows = self._laid_out()
        owners = (np.repeat(np.arange(len(paths)), own)[found < 0] for own, found in zip(counts, rows, strict=True))
        lacking = Texts(*({paths[owner] for owner in set(own.tolist())} for own in owners))
        if len(paths) == len(self.paths) and not any(lacking):
            return Gaps([], [], [])
        without_cards = [
            path for path in self.paths if path not in self.keys or path in lacking.cards or path in lacking.name
        ]
        source = set(filter(is_source, without_cards))
        return Gaps(
            [path for path in without_cards if path in source],
            [path for path in without_cards if path not in source],
            [path for path in self.paths if path in lacking.wholes or (path in source and path not in self.keys)],
        )

    def _laid_out(self) -> _Layout:
        if not self._layout:
            paths = [path for path in self.paths if path in self.keys]
            columns = list(zip(*map(self.keys.__getitem__, paths), strict=True)) or [(), (), ()]
            rows = (self.vectors.find(as_keys(b"".join(column))) for column in columns)
            self._layout = _Layout(paths, Texts(*map(_counts, columns)), Texts(*rows))
        return self._layout

    def fill(self, gaps: Gaps, deadline: float = float("inf"), threads: int | None = None) -> None:
        """Embed what these files lack, until `time.monotonic()` passes the deadline."""
        saved, encoder = time.monotonic(), load_encoder(self.model)
        try:
            for texts, most_tokens in self._steps(gaps):
                if (now := time.monotonic()) >= deadline:
                    break
                if texts:
                    self.vectors.add(as_keys(text_keys(texts)), encoder.embed(texts, most_tokens, threads))
                if now > saved + _SAVE_SECONDS:
                    self.save()
                    saved = now
        finally:
            progress.report("", 0, 0)
            self._layout = None
            self.save()
            self.vectors.reload()

    def _steps(self, gaps: Gaps) -> Iterator[tuple[Sequence[str], int]]:
        labels = ("Embedding source", "Embedding other files", "Embedding whole chunks")
        for label, paths in zip(labels, gaps, strict=True):
            for number, group in enumerate(batched(paths, _GROUP_FILES, strict=False)):
                progress.report(label, number * _GROUP_FILES, len(paths))
                files = list(map(self.learn, group))
                # An empty step, so that the clock is looked at even when nothing is new.
                yield (), 0
                for field in ("wholes",) if paths is gaps.wholes else ("name", "cards"):
                    texts = list(dict.fromkeys(text for file in files for text in getattr(file, field)))
                    self.vectors.reload()
                    new = [texts[row] for row in np.flatnonzero(self.vectors.find(as_keys(text_keys(texts))) < 0)]
                    for some in batched(new, _STEP_TEXTS, strict=False):
                        yield some, getattr(MOST_TOKENS, field)

    def cosines(self, query: Floats) -> Cosines:
        layout = self._laid_out()
        name, by_card, by_whole = (self.vectors.cosines(rows, query) for rows in layout.rows)
        counts, has_wholes = layout.counts.cards, layout.counts.wholes > 0
        wholes = np.full_like(by_card, np.nan)
        wholes[np.repeat(has_wholes, counts)] = by_whole
        return Cosines(layout.paths, counts, has_wholes, name, by_card, wholes)


def _counts(column: Sequence[bytes]) -> NDArray[np.intp]:
    return np.fromiter(map(len, column), np.intp, len(column)) // _KEY_BYTES


def given_space(root: str, model: Model, files: Mapping[str, Chunks]) -> Space:
    """Chunks from a pipe. They share the vectors of the root that the pipe runs in."""
    space = Space(root, model, sorted(files), files.get)
    for path in files:
        space.learn(path)
    return space


class IndexedSpace(Space):
    """Files of an index. Their keys are stored, so that a search reads only those that changed."""

    def __init__(self, index: Index, model: Model, paths: list[str] | None = None) -> None:
        super().__init__(index.root, model, list(index.files) if paths is None else paths, self._read)
        self._index = index
        self._path = os.path.join(self.vectors.folder, "keys")
        self._version = f"{index.manifest.version} {_wording_version()}"
        with suppress(FileNotFoundError, ValueError, EOFError, TypeError), open(self._path, "rb") as file:
            version, hashes, keys = marshal.loads(file.read())
            if version == self._version:
                now = index.files.get
                self.keys = {
                    path: own for old, (path, own) in zip(hashes, keys.items(), strict=True) if now(path) == old
                }

    def save(self) -> None:
        replace_file(self._path, marshal.dumps((self._version, [*map(self._index.files.get, self.keys)], self.keys)))
        if len(self.keys) == len(self._index.files):
            self.vectors.trim(as_keys(b"".join([packed for own in self.keys.values() for packed in own])))

    def _read(self, path: str) -> Chunks | None:
        """None when the file is no longer as it was indexed."""
        try:
            data = read_bytes(os.path.join(self.root, path))
        except Skipped:
            return None
        if content_hash(data) != self._index.files.get(path):
            return None
        lines = split_lines(decode(data))
        return [(entry.symbol, _text_in(entry, lines)) for entry in self._index.corpus.chunks_of(path)]


# A server's last space that lacked nothing, with what it stands for. Nothing changes it, so threads can share it.
_last_complete: tuple[object, IndexedSpace] | None = None


def indexed_space(index: Index, model: Model, paths: list[str] | None) -> IndexedSpace:
    global _last_complete
    state = index.root, model, paths, index.manifest.version, index.manifest.paths, index.manifest.hashes
    if (last := _last_complete) and last[0] == state:
        return last[1]
    if not any((space := IndexedSpace(index, model, paths)).gaps()):
        _last_complete = state, space
    return space


def _wording_version() -> str:
    digest = xxhash.xxh3_64()
    for module in (cards, kinds):
        with open(str(module.__file__), "rb") as source:
            digest.update(source.read())
    return digest.hexdigest()


def _text_in(entry: ChunkEntry, lines: list[str]) -> str:
    text = "\n".join(lines[entry.start - 1 : entry.end])
    return text if entry.offset is None else text[entry.offset : entry.offset + entry.size]
