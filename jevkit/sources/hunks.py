"""One file's hunks as fragments: the function around each change, with the part of the patch that touches it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from jevkit.records import Record, fragment
from jevkit.sources.files import chunk_fragment
from jevkit.sources.places import enclosing_fragments
from jevkit.sources.unified import ADDED, CONTEXT, REMOVED, FilePatch, Row
from jevkit.syntax.chunks import CHUNK_BYTES, Chunk, Cutter
from jevkit.tree.secrets import mask
from jevkit.tree.text import split_lines

# Room for all of a new function that is given whole. A longer patch is shared out among several fragments.
PATCH_BYTES = 8000
_HEADER_BYTES = 80


class Side(NamedTuple):
    """The lines of a file before or after the change, by number: all of them, or those that the hunks show."""

    lines: dict[int, str]
    text: str | None

    @classmethod
    def of(cls, text: str | None, patch: FilePatch, sign: str) -> Side:
        if text is not None:
            return cls(dict(enumerate(split_lines(text), 1)), text)
        rows = [row for hunk in patch.hunks for row in hunk if row.sign in (sign, CONTEXT)]
        return cls({row.new if sign == ADDED else row.old: row.text for row in rows}, None)

    def masked(self) -> dict[int, str]:
        # Here, since only now is the old file at hand, and a line from the middle of a key looks like any other.
        hidden = mask("\n".join(self.lines.values())).split("\n")
        return dict(zip(self.lines, hidden, strict=True)) if self.lines else {}


def patch_fragments(patch: FilePatch, old_text: str | None, new_text: str | None) -> Iterator[Record]:
    """Every changed line lies in some fragment's patch. A text that is None is known only from the hunks."""
    old, new = Side.of(old_text, patch, REMOVED), Side.of(new_text, patch, ADDED)
    path = patch.new_path or patch.old_path
    assert path is not None
    change = "deleted" if not patch.new_path else "added" if not patch.old_path else "modified"
    change = "renamed" if patch.is_rename else change
    hidden_old, hidden_new = old.masked(), new.masked()
    shown = new if patch.new_path else old
    homed = [pair for hunk in patch.hunks for pair in _homes(hunk, shown, change == "deleted")]
    lines = {line for row, line in homed if row.sign != CONTEXT}
    # Rules go by path, so a file that moves is judged whole where it arrives.
    moved = [number for number, line in new.lines.items() if line.strip()] if patch.is_rename else []
    places = _places(path, shown, sorted(lines.union(moved)) or [1])

    rows_at: dict[tuple[int, int], list[tuple[Row, int]]] = {span: [] for span in places}
    span_of = {line: span for span in places for line in range(span[0], span[1] + 1)}
    span_of |= {line: span for span, pieces in places.items() for line in pieces[0]["marks"]}
    for row, line in homed:
        if line in span_of:
            text = hidden_old.get(row.old) if row.sign == REMOVED else hidden_new.get(row.new)
            rows_at[span_of[line]].append((row if text in (None, row.text) else row._replace(text=text or ""), line))

    for span, pieces in places.items():
        parts = list(_parts(rows_at[span])) or [([], [span[0]])]
        # The pieces of a changed line are all in the patches, but a file that moved has none for most of its lines.
        count = max(len(pieces), len(parts)) if patch.is_rename else len(parts)
        for at in range(count):
            place, (hunks, marks) = pieces[at * len(pieces) // count], parts[at * len(parts) // count]
            if change == "deleted":
                place = _masked_place(place, old.lines, hidden_old)
            yield _with_patch(place, "\n".join([*patch.notes, *hunks]), change, marks)
    if patch.is_rename and patch.old_path:
        yield _with_patch(fragment(patch.old_path, 1, 1, ""), "\n".join(patch.notes), "deleted", [1])


def _with_patch(place: Record, patch: str, change: str, marks: list[int]) -> Record:
    fields = {name: value for name, value in place.items() if name not in ("kind", "id", "marks")}
    return fragment(**fields, marks=marks, change=change, patch=patch)


def _masked_place(place: Record, lines: dict[int, str], hidden: dict[int, str]) -> Record:
    """No later stage can mask a deleted file's lines against the whole file."""
    numbers = range(place["start"], place["end"] + 1)
    if all(lines.get(number) == hidden.get(number) for number in numbers):
        return place
    text = "\n".join(hidden[number] for number in numbers)
    if "offset" in place:
        text = text[place["offset"] : place["offset"] + len(place["text"])]
    return place | {"text": text, "masked": True}


def _homes(hunk: Sequence[Row], shown: Side, is_deleted: bool) -> Iterator[tuple[Row, int]]:
    """Each row with the line that it belongs to. A blank one goes with the change beside it."""
    for is_context, group in groupby(hunk, lambda row: row.sign == CONTEXT):
        rows = list(group)
        if is_context:
            yield from ((row, row.new) for row in rows)
            continue
        present = [row for row in rows if is_deleted or row.sign == ADDED]
        lines = _skip_blanks([(row.old if is_deleted else row.new, row.text) for row in present])
        lines = lines or [_beside_removal(rows, shown)]
        # The nth line that went is taken to have become the nth that came.
        seen = {ADDED: 0, REMOVED: 0}
        for row in rows:
            yield row, lines[min(seen[row.sign], len(lines) - 1)]
            seen[row.sign] += 1


def _skip_blanks(lines: Sequence[tuple[int, str]]) -> list[int]:
    """For each line its own number, or for a blank one that of the last line with text."""
    last = next((number for number, text in lines if text.strip()), lines[0][0]) if lines else 0
    return [last := number if text.strip() else last for number, text in lines]


def _beside_removal(rows: Sequence[Row], shown: Side) -> int:
    """The line after the gap, unless what went was the tail of the block before it."""
    after = rows[0].new
    first, following = next((row.text for row in rows if row.text.strip()), ""), shown.lines.get(after, "")
    is_tail = not following.strip() or _indent(first) > _indent(following)
    near = [after - 1, after - 2, after - 3, after] if is_tail else [after]
    with_text = (line for line in near if shown.lines.get(line, "").strip())
    return next(with_text, after if after in shown.lines else max(1, after - 1))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _places(path: str, shown: Side, lines: list[int]) -> dict[tuple[int, int], list[Record]]:
    """The fragments that hold `lines`, by their first and last line. Only an overlong line has more than one."""
    if shown.text is not None:
        found = enclosing_fragments(path, shown.text, lines)
    else:
        wanted = set(lines)
        marked = ((chunk, wanted.intersection(range(chunk.start, chunk.end + 1))) for chunk in _chunks(shown.lines))
        found = [chunk_fragment(path, chunk) | {"marks": sorted(marks)} for chunk, marks in marked if marks]
    for line in set(lines).difference(*(place["marks"] for place in found)):
        found.append(fragment(path, line, line, shown.lines.get(line, "")[:CHUNK_BYTES], marks=[line]))
    places: dict[tuple[int, int], list[Record]] = {}
    for place in sorted(found, key=lambda place: (place["start"], -place["end"])):
        places.setdefault((place["start"], place["end"]), []).append(place)
    return places


def _chunks(lines: dict[int, str]) -> Iterator[Chunk]:
    for _, run in groupby(enumerate(sorted(lines)), lambda pair: pair[1] - pair[0]):
        numbers = [number for _, number in run]
        for chunk in Cutter([lines[number] for number in numbers]).cut(1, len(numbers), [], None):
            yield chunk._replace(start=numbers[chunk.start - 1], end=numbers[chunk.end - 1])


def _parts(homed: Sequence[tuple[Row, int]]) -> Iterator[tuple[list[str], list[int]]]:
    """Rows as patches within the limit: the lines of each, and the lines in the file that it points at."""
    groups: list[list[tuple[Row, int]]] = [[]]
    size = 0
    for row, line in homed:
        for piece in _pieces(row):
            last = groups[-1][-1][0] if groups[-1] else None
            cost = len(piece.text.encode(errors="replace")) + 2
            cost += _HEADER_BYTES * (not (last and piece.ends_line and _follows(last, piece)))
            if size + cost > PATCH_BYTES - 2 * _HEADER_BYTES:
                groups.append([])
                size = 0
            groups[-1].append((piece, line))
            size += cost
    for group in groups:
        if marks := sorted({line for row, line in group if row.sign != CONTEXT}):
            yield list(_hunk_lines([row for row, _ in group])), marks


def _pieces(row: Row) -> list[Row]:
    if len(row.text) * 4 <= CHUNK_BYTES or len(row.text.encode(errors="replace")) <= CHUNK_BYTES:
        return [row]
    texts = [chunk.text for chunk in Cutter([row.text]).cut(1, 1, [], None)] or [row.text[:CHUNK_BYTES]]
    return [] if row.sign == CONTEXT else [row._replace(text=text, ends_line=True) for text in texts]


def _follows(before: Row, row: Row) -> bool:
    return row.old == before.old + (before.sign != ADDED) and row.new == before.new + (before.sign != REMOVED)


def _hunk_lines(rows: Sequence[Row]) -> Iterator[str]:
    hunks: list[list[Row]] = []
    for row in rows:
        if not hunks or not _follows(hunks[-1][-1], row):
            hunks.append([])
        hunks[-1].append(row)
    for hunk in hunks:
        if any(row.sign != CONTEXT for row in hunk):
            old, new = (sum(row.sign != other for row in hunk) for other in (ADDED, REMOVED))
            yield f"@@ -{hunk[0].old - (not old)},{old} +{hunk[0].new - (not new)},{new} @@"
            for row in hunk:
                yield row.sign + row.text + ("" if row.ends_line else "\n\\ No newline at end of file")
