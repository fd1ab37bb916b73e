"""A root's vectors by the hash of their text, in one file that only grows, so that any prefix of it is valid."""

import fcntl
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np
import xxhash
from numpy.typing import NDArray

from jevkit.config.folders import cache_folder, private_folder, replace_file
from jevkit.config.settings import INDEX_DAYS
from jevkit.index.documents import file_key
from jevkit.rank.semantic.model import Model

type Keys = NDArray[np.uint64]
type Floats = NDArray[np.float32]

# A block's floats stay in the processor's cache.
_BLOCK_ROWS = 256
# Vectors of text that is gone are kept for a switch back to its branch: this many, and as many again as are in use.
_SPARE_ROWS = 10_000


def text_keys(texts: Sequence[str]) -> bytes:
    return b"".join([xxhash.xxh3_64_digest(text.encode(errors="replace")) for text in texts])


def as_keys(packed: bytes) -> Keys:
    return np.frombuffer(packed, np.uint64)


def _quantised(vectors: Floats) -> tuple[Floats, Floats]:
    steps = np.abs(vectors).max(-1) / 127
    return np.rint(vectors / steps[..., None]), steps


class Vectors:
    def __init__(self, root: str, model: Model) -> None:
        name = f"{file_key(root):016x}-{model.digest}"
        self.folder = os.path.join(cache_folder(), "vectors", name)
        if not os.path.isdir(self.folder):
            _remove_unused(private_folder(cache_folder(), "vectors"))
            private_folder(cache_folder(), "vectors", name)
        os.utime(self.folder)
        self._path = os.path.join(self.folder, "vectors")
        self._row = np.dtype([("key", np.uint64), ("step", np.float32), ("levels", np.int8, model.width)])
        self.reload()

    def reload(self) -> None:
        """Take in what this process and others have added."""
        self._rows = np.zeros(0, self._row)
        with suppress(FileNotFoundError), open(self._path, "rb") as file:
            if count := os.fstat(file.fileno()).st_size // self._row.itemsize:
                self._rows = np.asarray(np.memmap(file, self._row, "r", shape=count))
        keys = np.ascontiguousarray(self._rows["key"])
        self._order = np.argsort(keys)
        self._sorted_keys = keys[self._order]

    def find(self, keys: Keys) -> NDArray[np.intp]:
        """Each key's row, or -1."""
        rows = np.full(len(keys), -1)
        if len(self._rows):
            # Searching in order is several times faster, since it stays in the cache.
            order = np.argsort(keys)
            places = np.searchsorted(self._sorted_keys, keys[order]).clip(max=len(self._rows) - 1)
            rows[order] = np.where(self._sorted_keys[places] == keys[order], self._order[places], -1)
        return rows

    def cosines(self, rows: NDArray[np.intp], query: Floats) -> Floats:
        """NaN for the row -1. The sums are of whole numbers, so they do not depend on the order of rows."""
        levels, step = _quantised(query)
        cosines = np.full(len(rows), np.nan, np.float32)
        known = np.flatnonzero(rows >= 0)
        for start in range(0, len(known), _BLOCK_ROWS):
            block = known[start : start + _BLOCK_ROWS]
            cosines[block] = self._rows["levels"][rows[block]].astype(np.float32) @ levels
        cosines[known] *= self._rows["step"][rows[known]] * step
        return cosines

    def add(self, keys: Keys, vectors: Floats) -> None:
        rows = np.empty(len(keys), self._row)
        rows["key"], (rows["levels"], rows["step"]) = keys, _quantised(vectors)
        with self._writing(), open(self._path, "ab") as file:
            # A writer that was killed may have left part of a row.
            file.truncate(file.tell() - file.tell() % self._row.itemsize)
            file.write(rows.tobytes())

    def trim(self, live: Keys) -> None:
        """Drop the oldest vectors that are not `live`, once there are many."""
        spare = len(live) + _SPARE_ROWS
        if len(self._rows) > len(live) + 2 * spare:
            with self._writing():
                self.reload()
                is_kept = np.isin(self._rows["key"], live)
                is_kept[np.flatnonzero(~is_kept)[-spare:]] = True
                replace_file(self._path, self._rows[is_kept].tobytes())
            self.reload()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with open(self._path + ".lock", "ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield


def _remove_unused(parent: str) -> None:
    import shutil

    with os.scandir(parent) as entries:
        for entry in entries:
            with suppress(OSError):
                if time.time() - entry.stat().st_mtime > max(INDEX_DAYS.get(), 1) * 86400:
                    shutil.rmtree(entry.path)
