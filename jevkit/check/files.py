"""The files that claims are checked against, each read and parsed once."""

import os
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from jevkit.records import Record
from jevkit.syntax.languages import language_of
from jevkit.tree.roots import Paths
from jevkit.tree.text import Skipped, split_lines
from jevkit.tree.walk import Sources

if TYPE_CHECKING:
    from jevkit.check.code import Code


class Occurrence(NamedTuple):
    start: int
    end: int
    # The characters before it on its first line, once that is flattened.
    offset: int
    # False when it starts or ends inside a longer word or number.
    is_whole: bool


def flatten(text: str) -> str:
    return " ".join(text.split())


class File:
    def __init__(self, path: str, text: str, revision: str = "") -> None:
        # From the working directory.
        self.path = path
        self.text = text
        self.revision = revision

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def language(self) -> str:
        return language_of(self.path)

    @cached_property
    def code(self) -> Code | None:
        """The syntax, if the language has a grammar."""
        from jevkit.check.code import read_code

        return read_code(self.text, self.language)

    @cached_property
    def _flat(self) -> tuple[str, list[int]]:
        """The text with every run of white space as one space, and where each line starts in it."""
        lines = [flat + " " if (flat := flatten(line)) else "" for line in self.lines]
        return "".join(lines), [0, *accumulate(map(len, lines))]

    def occurrences(self, text: str, start: int = 1, end: int | None = None) -> Iterator[Occurrence]:
        """Where the text is within these lines, however it is indented or wrapped."""
        flat, starts = self._flat
        wanted, at, stop = flatten(text), starts[start - 1], starts[-1 if end is None else end]
        while wanted and (at := flat.find(wanted, at, stop)) >= 0:
            after = at + len(wanted)
            first = bisect_right(starts, at)
            is_whole = not _joins(flat, at) and not _joins(flat, after)
            yield Occurrence(first, bisect_right(starts, after - 1), at - starts[first - 1], is_whole)
            # One on a line is enough once it is whole, which keeps a long line from costing its square.
            at = starts[first] if is_whole and starts[first] - at > 1000 else after

    def whole(self, evidence: str = "") -> Excerpt:
        return Excerpt(self, 1, len(self.lines), evidence)


def _joins(text: str, at: int) -> bool:
    """Whether the characters on the two sides of a position belong to one word or number."""
    if not at:
        return False
    left, right = text[at - 1], text[at]
    is_fraction = left.isdigit() and right == "." and text[at + 1].isdigit()
    return is_fraction or (left + right).replace("_", "a").isalnum()


class Excerpt(NamedTuple):
    file: File
    start: int
    end: int
    # The id of the evidence that it is part of; none when the evidence is the tree or the change.
    evidence: str = ""

    @property
    def text(self) -> str:
        return "\n".join(self.file.lines[self.start - 1 : self.end])

    def __str__(self) -> str:
        return f"{self.file.path}:{self.start}" + (f"-{self.end}" if self.end > self.start else "")

    def record(self) -> Record:
        optional = {"evidence": self.evidence, "at": self.file.revision}
        place = {"path": self.file.path, "start": self.start, "end": self.end, "text": self.text}
        return {name: value for name, value in optional.items() if value} | place


class Holders(NamedTuple):
    files: list[File]
    # How many were read, whether they hold the text or not.
    read: int
    # The reason, by path.
    skipped: dict[str, str]


class Files:
    """The tree under one root. `own` holds the real paths of the claims themselves, which are no evidence."""

    def __init__(self, paths: Paths, own: Collection[str] = ()) -> None:
        self.paths = paths
        self.own = frozenset(paths.shown(path) for path in own)
        self._sources = Sources(paths)
        self._read: dict[str, File | Skipped] = {}
        self._was_searched = False

    def get(self, path: str) -> File | Skipped:
        if path not in self._read:
            try:
                text = self._sources.read(path)
                # One file has one object, however it is spelled.
                shown = self.paths.shown(self.paths.under_root(path))
                self._read[path] = self._read.setdefault(shown, File(shown, text))
            except Skipped as skipped:
                self._read[path] = skipped
        return self._read[path]

    @cached_property
    def listed(self) -> dict[str, str]:
        """Each file's path from the working directory, with its path under the root."""
        return {self.paths.shown(path): path for path in self._sources.listed}

    def holding(self, needle: str, is_wanted: Callable[[str], bool] = bool) -> Holders:
        """Search listed files, links not followed. Resolving each path, as `get` does, takes longer than reading it."""
        files, skipped, read = [], {}, 0
        for path in self.listed:
            if path in self.own or not is_wanted(path):
                continue
            if isinstance(file := self._get_listed(path), Skipped):
                skipped[path] = file.reason
                continue
            read += 1
            if holds := needle in file.text:
                files.append(file)
            # One search needs only its holders. After a second, more are likely, so the rest is kept too.
            if holds or self._was_searched:
                self._read[path] = file
        self._was_searched = True
        return Holders(files, read, skipped)

    def _get_listed(self, path: str) -> File | Skipped:
        # A link that a claim has cited is known by the file that it leads to.
        if isinstance(known := self._read.get(path), File) and known.path == path:
            return known
        try:
            return File(path, self._sources.read_under_root(self.listed[path]))
        except Skipped as skipped:
            return skipped

    def exists(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self.paths.base, path))

    def named(self, path: str) -> list[str]:
        """The files that a path may mean: itself if it exists, else those that it is the end of."""
        if not isinstance(found := self.get(path), Skipped):
            return [found.path]
        if found.reason != "missing":
            return [path]
        ending = "/" + os.path.normpath(path)
        return [
            listed
            for listed in self._by_name.get(os.path.basename(ending), ())
            if os.path.normpath(os.path.join(self.paths.base, listed)).endswith(ending)
        ]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self.listed:
            by_name.setdefault(os.path.basename(path), []).append(path)
        return by_name
