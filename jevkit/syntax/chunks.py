"""Cut a file into chunks at its definitions."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from jevkit.syntax.outline import Definition, descendants, outline
from jevkit.tree.text import split_lines

CHUNK_BYTES = 1800
# Neighbours join while one is too small to rank on its own and the two together stay easy to read.
_SMALL_BYTES = 250
_JOINED_BYTES = 900


class Chunk(NamedTuple):
    start: int
    end: int
    text: str
    symbol: str = ""
    # The names that are defined here, the symbol's own included.
    defines: tuple[str, ...] = ()
    # The lines of the definition that this is only a part of.
    whole: tuple[int, int] | None = None
    offset: int | None = None


def chunk_text(text: str, language: str) -> list[Chunk]:
    """Chunks in order. Each line that is not blank lies in exactly one, or is shared out by `offset`."""
    lines = split_lines(text)
    return Cutter(lines).cut(1, len(lines), outline(text, language), None)


class Cutter:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        sizes = map(len, "\n".join(lines).encode(errors="replace").split(b"\n"))
        self._ends = list(accumulate(sizes, initial=0))

    def size(self, start: int, end: int) -> int:
        return self._ends[end] - self._ends[start - 1] + end - start

    def cut(self, start: int, end: int, definitions: Sequence[Definition], owner: Definition | None) -> list[Chunk]:
        """Chunks of the lines from `start` to `end`, which belong to `owner` and hold `definitions`."""
        chunks: list[Chunk] = []
        loose: list[Chunk] = []
        at = start
        for definition in definitions:
            first, last = max(definition.start, at), min(definition.end, end)
            if first > last:
                continue
            if at < first:
                loose += self._plain(at, first - 1, owner)
            if self.size(first, last) <= CHUNK_BYTES:
                names = tuple(inner.name for inner in descendants([definition]))
                loose.append(Chunk(*self._trim(first, last), "", definition.symbol, names))
            else:
                inner = self.cut(first, last, definition.children, definition)
                inner[0] = inner[0]._replace(defines=(definition.name, *inner[0].defines))
                chunks += self._join(loose) + inner
                loose = []
            at = last + 1
        return chunks + self._join([*loose, *self._plain(at, end, owner)])

    def _trim(self, start: int, end: int) -> tuple[int, int]:
        while start <= end and not self._lines[start - 1].strip():
            start += 1
        while end > start and not self._lines[end - 1].strip():
            end -= 1
        return start, end

    def _plain(self, start: int, end: int, owner: Definition | None) -> Iterator[Chunk]:
        symbol, whole = (owner.symbol, (owner.start, owner.end)) if owner else ("", None)
        start, end = self._trim(start, end)
        while start <= end:
            last = end if self.size(start, end) <= CHUNK_BYTES else self._best_break(start, end)
            if self.size(start, last) > CHUNK_BYTES:
                for offset, piece in _pieces(self._lines[start - 1]):
                    yield Chunk(start, start, piece, symbol, (), whole, offset)
            else:
                yield Chunk(*self._trim(start, last), "", symbol, (), whole)
            start, end = self._trim(last + 1, end)

    def _best_break(self, start: int, end: int) -> int:
        """The last line of a chunk: before the least indented line in reach, and at a blank line if there is one."""
        # Aim for even parts, so that the last is no scrap.
        total = self.size(start, end)
        least = min(total / (total // CHUNK_BYTES + 1), CHUNK_BYTES) * 0.6
        lines, size = range(start, end), partial(self.size, start)
        in_reach = lines[bisect_left(lines, least, key=size) : (limit := bisect_right(lines, CHUNK_BYTES, key=size))]
        best, best_cost = start + max(limit - 1, 0), 999
        for last in in_reach:
            if stripped := (following := self._lines[last]).lstrip():
                cost = len(following) - len(stripped) + 12 * bool(self._lines[last - 1]) + 12 * (stripped[0] in ")]}")
                if cost <= best_cost and (cost := cost + 8 * (total - size(last) < _SMALL_BYTES)) <= best_cost:
                    best, best_cost = last, cost
        return best

    def _join(self, loose: list[Chunk]) -> list[Chunk]:
        joined: list[Chunk] = []
        for chunk in loose:
            if (
                joined
                and chunk.offset is None
                and joined[-1].offset is None
                and self._belong_together(joined[-1], chunk)
            ):
                before = joined.pop()
                main = max(before, chunk, key=lambda part: (bool(part.symbol), self.size(part.start, part.end)))
                chunk = Chunk(before.start, chunk.end, "", main.symbol, before.defines + chunk.defines, main.whole)
            joined.append(chunk)
        return [
            chunk
            if chunk.text
            else Chunk(chunk.start, chunk.end, "\n".join(self._lines[chunk.start - 1 : chunk.end]), *chunk[3:])
            for chunk in joined
        ]

    def _belong_together(self, before: Chunk, after: Chunk) -> bool:
        together, second = self.size(before.start, after.end), self.size(after.start, after.end)
        if second < 20:  # Closing brackets.
            return together <= CHUNK_BYTES
        return together <= _JOINED_BYTES and min(self.size(before.start, before.end), second) < _SMALL_BYTES


def _pieces(line: str) -> Iterator[tuple[int, str]]:
    """An overlong line in parts, cut between words where it has any."""
    offset = 0
    while offset < len(line):
        piece = line[offset : offset + CHUNK_BYTES].encode(errors="replace")[:CHUNK_BYTES].decode(errors="ignore")
        if offset + len(piece) < len(line) and (whole_words := re.match(r"(?s).{400,}\W", piece)):
            piece = whole_words[0]
        if not piece.isspace():
            yield offset, line[offset : offset + len(piece)]
        offset += len(piece)
