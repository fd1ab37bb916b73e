"""What removal cannot tell from a file: whether it, its folder or an empty table in it was there before set-up.

A receipt holds only the difference between the original and what taking our text out would leave, so it never holds
a copy of the user's settings.
"""

import os
from contextlib import suppress
from itertools import takewhile
from operator import eq

import xxhash

from jevkit.config.folders import data_folder, private_folder, replace_file
from jevkit.errors import JevError
from jevkit.records import Record, dump, parse_json

FORMAT = 1


class Receipts:
    def __init__(self) -> None:
        self._path = os.path.join(data_folder(), "setup.json")
        stored: Record = {"format": FORMAT, "folders": [], "files": {}}
        with suppress(FileNotFoundError), open(self._path, "rb") as file:
            stored = parse_json(file.read(), self._path)
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise JevError(f"{self._path}: written by a newer jevkit; upgrade to read it")
        self._folders: set[str] = set(stored["folders"])
        self._files: dict[str, Record] = stored["files"]

    def remember(self, path: str, original: str | None, stripped: str) -> None:
        """`stripped` is what would be left of the file without our text."""
        self._files.pop(path, None)
        if original is not None and original != (stripped or None):
            start = _shared_length(original, stripped)
            tail = _shared_length(original[start:][::-1], stripped[start:][::-1])
            text = original[start : len(original) - tail]
            self._files[path] = {"hash": _hash(stripped), "start": start, "end": len(stripped) - tail, "text": text}

    def restore(self, path: str, stripped: str) -> str | None:
        """The original if the user has changed nothing else since, else `stripped`. None is no file."""
        receipt = self._files.pop(path, None)
        if receipt and receipt["hash"] == _hash(stripped):
            return stripped[: receipt["start"]] + str(receipt["text"]) + stripped[receipt["end"] :]
        return stripped or None

    def make_folder(self, folder: str) -> None:
        if not os.path.isdir(folder):
            self.make_folder(os.path.dirname(folder))
            os.mkdir(folder)
            self._folders.add(folder)

    def remove_folder(self, folder: str) -> None:
        """Remove a folder and its parents, as far as set-up made them and they are empty."""
        while folder in self._folders and not os.listdir(folder):
            os.rmdir(folder)
            self._folders.remove(folder)
            folder = os.path.dirname(folder)

    def save(self) -> None:
        if self._folders or self._files:
            private_folder(data_folder())
            replace_file(self._path, dump({"format": FORMAT, "folders": sorted(self._folders), "files": self._files}))
        elif os.path.exists(self._path):
            os.unlink(self._path)


def _shared_length(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, one, other, strict=False)))


def _hash(text: str) -> str:
    return xxhash.xxh3_64_hexdigest(text.encode(errors="surrogateescape"))
