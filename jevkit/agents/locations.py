"""Places that an agent names, as fragments."""

import re

from jevkit.errors import JevError
from jevkit.records import Record, fragment
from jevkit.sources.files import file_fragments
from jevkit.sources.places import enclosing_fragments
from jevkit.tree.text import Skipped, split_lines
from jevkit.tree.walk import Sources

_LOCATION = re.compile(r"(?s)(?P<path>.*?)(?:(?::|#L)(?P<start>\d{1,9})(?:-L?(?P<end>\d{1,9})|:\d+)?)?")


def location_fragments(location: str, sources: Sources, before: int = 0, after: int = 0) -> list[Record]:
    """`path` is the whole file, `path:12` the function around that line, and `path:12-40` those lines."""
    parts = _LOCATION.fullmatch(location)
    assert parts is not None
    try:
        text = sources.read(parts["path"])
    except Skipped as skipped:
        cause = "outside the root" if skipped.reason == "outside" else f"{skipped.reason}, {skipped.detail}"
        raise JevError(f"{parts['path']} cannot be opened ({cause}); give the path of a searchable file") from None
    path = sources.paths.under_root(parts["path"])
    if not parts["start"]:
        return file_fragments(path, text)
    lines = split_lines(text)
    start, end = int(parts["start"]), int(parts["end"] or parts["start"])
    if not 1 <= start <= min(end, len(lines)):
        raise JevError(f"{location} names no lines; {path} has lines 1 to {len(lines)}")
    if not (parts["end"] or before or after):
        return enclosing_fragments(path, text, [start])
    start, end = max(1, start - before), min(len(lines), end + after)
    return [fragment(path, start, end, "\n".join(lines[start - 1 : end]))]
