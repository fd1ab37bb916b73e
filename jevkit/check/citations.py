"""Places in the tree, as people and agents cite them."""

import re
from typing import NamedTuple

# A line, and perhaps a column.
_LINE = r"([0-9]{1,9})(?:[:C][0-9]{1,9})?"
_LINES = re.compile(rf"(?::L?|#L|,? \(?lines? ){_LINE}(?:(?:[-\u2013]|\.\.)L?{_LINE})?\)?\Z")
_FILE_NAME = re.compile(r"[\w./@+\[\]()$~-]+")
# Not the language table, by which `Session.load` and `app.run` are files too.
_EXTENSIONS = frozenset(
    """bash bats c cc cfg cjs clj cmake cpp cs css cts cxx dart erl ex exs fs go gradle groovy h hh hpp hs html ini java
    jl js json jsx kt kts lua md mjs ml mm mts nim php pl pm proto ps1 py pyi rake rb rs rst scala scss sh sql svelte
    swift tf toml ts tsx txt vue xml yaml yml zig zsh""".split()
)
_BARE_NAMES = ("Makefile", "Dockerfile", "Gemfile", "Rakefile")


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
    folder, _, name = word.rpartition("/")
    _, dot, extension = name.rpartition(".")
    is_known = name in _BARE_NAMES or (dot and (extension in _EXTENSIONS or (folder and extension.isalpha())))
    return bool(is_known and _FILE_NAME.fullmatch(word))
