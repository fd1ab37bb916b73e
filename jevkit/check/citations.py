"""Places in the tree, as people and agents cite them."""

import re
from typing import NamedTuple

from jevkit.syntax.languages import TEXT, language_of

# A line, and perhaps a column.
_LINE = r"([0-9]{1,9})(?:[:C][0-9]{1,9})?"
_LINES = re.compile(rf"(?::L?|#L|,? \(?lines? ){_LINE}(?:(?:[-\u2013]|\.\.)L?{_LINE})?\)?\Z")
_FILE_NAME = re.compile(r"[\w./@+\[\]()$~-]+")
_DATA_ENDINGS = (".json", ".toml", ".yaml", ".yml", ".ini", ".cfg", ".xml", ".html", ".css", ".rst", ".txt", ".sql")


class Citation(NamedTuple):
    path: str
    # Without lines it is the whole file.
    start: int | None = None
    end: int | None = None

    def __str__(self) -> str:
        if self.start is None:
            return self.path
        return f"{self.path}:{self.start}" + (f"-{self.end}" if self.end != self.start else "")


def parse_citation(source: str) -> Citation:
    """`path`, `path:12`, `path:12:5`, `path:12-40` or `path#L12-L40`. Anything else is all path."""
    source = source.strip()
    if not (lines := _LINES.search(source, 1)):
        return Citation(source)
    return Citation(source[: lines.start()], int(lines[1]), int(lines[2] or lines[1]))


def is_url(source: str) -> bool:
    return "://" in source


def names_a_file(word: str) -> bool:
    """Whether a word reads as a file's name. `Config.load` and `read/write` do not."""
    return bool(_FILE_NAME.fullmatch(word)) and (language_of(word) != TEXT or word.endswith(_DATA_ENDINGS))
