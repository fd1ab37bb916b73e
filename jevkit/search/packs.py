"""Evidence packs: the places behind an answer, kept for a while so that what it left out can be read later.

A pack holds no source, only places and a hash of each file. Its id is a hash of that, so the same answer about the
same files always ends with the same id.
"""

import json
import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, groupby

import xxhash

from jevkit.config.folders import cache_folder, private_folder
from jevkit.config.settings.agents import PACK_HOURS
from jevkit.errors import JevError
from jevkit.records import Record, Summary, dump, fragment
from jevkit.tree.roots import Paths, find_root, is_within
from jevkit.tree.text import Skipped, content_hash, read_bytes, split_lines
from jevkit.tree.walk import Sources

_PACK_ID = re.compile(r"[0-9a-f]{10}")
_FORMAT = 1
_LINE_NUMBER_BYTES = 8
_GRAPH_FIELDS = ("sites", "graph")
_KEPT_FIELDS = ("item", "path", "start", "end", "symbol", "whole", "offset", "marks", "shown", *_GRAPH_FIELDS)


def save_pack(fragments: Sequence[Record], base: str = ".") -> str | None:
    """The id of a pack of these fragments, or None when the cache cannot be written.

    They are numbered from 1, unless they bring an `item` number from an earlier pack. A fragment with `"shown": True`
    is one that the answer gave in full.
    """
    base = os.path.realpath(base)
    data = dump(
        {
            "format": _FORMAT,
            "base": base,
            "hashes": {path: _file_hash(base, path) for path in dict.fromkeys(item["path"] for item in fragments)},
            "items": [_item(number, fragment) for number, fragment in enumerate(fragments, 1)],
        }
    )
    pack_id = xxhash.xxh3_64_hexdigest(data)[:10]
    try:
        folder = private_folder(cache_folder(), "packs")
        # No fsync: after a crash, a damaged pack only reads as expired.
        with open(draft := f"{folder}/{os.urandom(8).hex()}.draft", "xb", opener=_open_private) as file:
            file.write(data)
        os.replace(draft, f"{folder}/{pack_id}")
        # One save in sixteen pays for the sweep.
        if pack_id.startswith("0"):
            _remove_expired(folder)
    except OSError:
        return None
    return pack_id


def _item(position: int, fragment: Record) -> Record:
    item: Record = {"item": position, "length": len(fragment["text"])}
    if sites := fragment.get("sites"):
        item["marks"] = sorted({site["line"] for site in sites})
    return item | {name: fragment[name] for name in _KEPT_FIELDS if name in fragment}


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _file_hash(base: str, path: str) -> str | None:
    try:
        return content_hash(read_bytes(os.path.join(base, path)))
    except Skipped:
        return None


def _has_expired(status: os.stat_result) -> bool:
    return time.time() - status.st_mtime > PACK_HOURS.get() * 3600


def _remove_expired(folder: str) -> None:
    with os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                if _has_expired(entry.stat()):
                    os.unlink(entry)


class Pack:
    """A saved pack, with its paths seen from `base`. With `root`, one that reaches outside that folder is refused."""

    def __init__(self, pack_id: str, base: str = ".", root: str | None = None) -> None:
        stored = _load(pack_id)
        self.id = pack_id
        self._base, self._root = os.path.realpath(base), root
        self._sources: dict[str, Sources] = {}
        self._lines: dict[str, list[str]] = {}
        self._saved_from: str = stored["base"]
        absolute = {path: os.path.normpath(os.path.join(stored["base"], path)) for path in stored["hashes"]}
        if root and not all(is_within(path, root) for path in absolute.values()):
            raise JevError(f"pack {pack_id} is about files outside the root {root}")
        shown = {path: os.path.relpath(target, self._base) for path, target in absolute.items()}
        self._hashes = {shown[path]: digest for path, digest in stored["hashes"].items()}
        self.items: list[Record] = [item | {"path": shown[item["path"]]} for item in stored["items"]]

    def read(self, numbers: Sequence[int], summary: Summary, before: int = 0, after: int = 0) -> list[Record]:
        """Those items as fragments, with more lines on either side; with no numbers, all that the answer left out.

        The rest of a graph answer is a graph answer again, where the paths inside it still hold.
        """
        goes_on = not (numbers or before or after) and self._base == self._saved_from
        fragments = []
        for item in self._chosen(numbers):
            try:
                edges = {name: item[name] for name in _GRAPH_FIELDS if goes_on and name in item}
                fragments.append(self._open(item, before, after) | edges)
            except JevError as error:
                summary.fail(str(error), "stale")
        return fragments

    def _chosen(self, numbers: Sequence[int]) -> list[Record]:
        known = {item["item"] for item in self.items}
        if unknown := set(numbers) - known:
            raise JevError(
                f"pack {self.id} has no item {min(unknown)}; its items run from {min(known)} to {max(known)}"
            )
        return [item for item in self.items if (item["item"] in numbers if numbers else not item.get("shown"))]

    def is_current(self, path: str) -> bool:
        return self._hashes[path] is not None and self._hashes[path] == _file_hash(self._base, path)

    def _open(self, item: Record, before: int, after: int) -> Record:
        lines = self._read(item["path"])
        start, end = max(1, item["start"] - before), min(len(lines), item["end"] + after)
        text = "\n".join(lines[start - 1 : end])
        fields = {name: item.get(name) for name in ("item", "symbol", "marks")}
        if "offset" in item and not before and not after:
            fields["offset"] = item["offset"]
            text = text[item["offset"] : item["offset"] + item["length"]]
        if "whole" in item and (item["whole"][0] < start or end < item["whole"][1]):
            fields["whole"] = item["whole"]
        return fragment(item["path"], start, end, text, **fields)

    def _read(self, path: str) -> list[str]:
        if path not in self._lines:
            if not self.is_current(path):
                raise JevError(f"{path} has changed since pack {self.id} was made; search again")
            root = self._root or find_root(os.path.join(self._base, path), self._saved_from)
            if root not in self._sources:
                self._sources[root] = Sources(Paths(root, self._base))
            try:
                self._lines[path] = split_lines(self._sources[root].read(path))
            except Skipped as skipped:
                raise JevError(f"{path} is now excluded: {skipped.detail or skipped.reason}") from None
        return self._lines[path]


def in_pieces(fragments: Sequence[Record], budget_bytes: int) -> Iterator[Record]:
    """Each fragment that is too large for an answer as runs of its lines, so that a pack can carry on from there."""
    for large in fragments:
        lines = large["text"].split("\n")
        ends = list(accumulate(len(line.encode()) + _LINE_NUMBER_BYTES for line in lines))
        if len(lines) == 1 or ends[-1] <= budget_bytes * 3 // 4 or "graph" in large:
            yield large
            continue
        fields = {name: large.get(name) for name in ("item", "symbol", "marks")}
        fields["whole"] = large.get("whole", [large["start"], large["end"]])
        for _, run in groupby(range(len(lines)), key=lambda index: ends[index] * 4 // budget_bytes):
            first, *rest = run
            text = "\n".join(lines[first : first + len(rest) + 1])
            yield fragment(large["path"], start := large["start"] + first, start + len(rest), text, **fields)


def _load(pack_id: str) -> Record:
    if not _PACK_ID.fullmatch(pack_id):
        raise JevError(f"{pack_id[:40]} is not a pack id; one ends each answer that leaves something out")
    with suppress(OSError, ValueError), open(os.path.join(cache_folder(), "packs", pack_id), "rb") as file:
        if not _has_expired(os.fstat(file.fileno())) and (stored := json.load(file))["format"] == _FORMAT:
            return dict(stored)
    raise JevError(f"pack {pack_id} has expired or never existed; search again")
