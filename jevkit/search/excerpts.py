"""Widen a fragment to the whole function that it is part of."""

from jevkit.records import Record
from jevkit.sources.files import read_named
from jevkit.tree.text import Skipped, decode, split_lines


def is_complete(fragment: Record) -> bool:
    return "whole" not in fragment and "offset" not in fragment


def widened(fragment: Record, base: str, most_bytes: int) -> Record | None:
    """The whole definition, if it is small enough and the file still holds the fragment's text."""
    match fragment.get("whole"):
        case [int(start), int(end)] if (
            1 <= start <= fragment["start"] and fragment["end"] <= end < start + most_bytes // 20
        ):
            pass
        case _:
            return None
    try:
        lines = split_lines(decode(read_named(fragment["path"], base)))
    except Skipped:
        return None
    text = "\n".join(lines[start - 1 : end])
    if (
        len(text) > most_bytes
        or end > len(lines)
        or "\n".join(lines[fragment["start"] - 1 : fragment["end"]]) != fragment["text"]
    ):
        return None
    return {name: value for name, value in fragment.items() if name != "whole"} | {
        "start": start,
        "end": end,
        "text": text,
    }
