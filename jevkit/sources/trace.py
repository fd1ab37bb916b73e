"""Tracebacks and compiler messages as the functions that they name."""

import os
import re
from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote

from jevkit.records import Record, Summary
from jevkit.sources.places import enclosing_fragments
from jevkit.tree.listing import list_files
from jevkit.tree.roots import Paths, find_root
from jevkit.tree.text import Skipped
from jevkit.tree.walk import Sources

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_FILE = r"(?<![^\s\"'`()\[\]<>,=@|])[^\s\"'`()\[\]<>,=|]{1,400}?"
_PLACE = re.compile(
    r'File "(?P<path1>[^"\n]{1,1000})", line (?P<line1>\d{1,9})'  # Python, OCaml
    r"|at (?:\S{1,100}/)?(?P<package>[\w.$<>]{1,400})\((?P<path2>[\w$-]+\.\w+):(?P<line2>\d{1,9})\)"  # The JVM
    r"|(?:^\s*(?:at |--> )?|\(|\) in )(?:[A-Za-z]:(?=\\))?"  # A path with spaces
    r"(?P<path3>[^\s:()][^:()\n]{0,400}\.\w+):(?:line )?(?P<line3>\d{1,9})"
    rf"|(?P<path4>{_FILE})(?::\[?|\(|:line |: line | on line | line )(?P<line4>\d{{1,9}})\b"
)


def trace_fragments(text: str, summary: Summary, base: str = ".", sources: Sources | None = None) -> list[Record]:
    """The project's own frames, in the order of the text. Frames in libraries or outside the root are counted."""
    sources = sources or Sources(Paths(find_root(".", base), base))
    locate = cache(_Locator(sources.paths).locate)
    places: dict[tuple[str, int], None] = {}
    for named, line in _places(text):
        if path := locate(named):
            places[path, line] = None
        elif "/" in named or "." in named:
            summary.count("frames_elsewhere")
    lines: dict[str, list[int]] = {}
    for path, line in places:
        lines.setdefault(path, []).append(line)
    fragments = []
    for path, numbers in lines.items():
        try:
            fragments += enclosing_fragments(path, sources.read(path), numbers)
        except Skipped as skipped:
            summary.excluded[skipped.reason] += 1
    position = {place: index for index, place in enumerate(places)}
    fragments.sort(key=lambda found: min(position[found["path"], line] for line in found["marks"]))
    summary.count("fragments", len(fragments))
    if not fragments:
        summary.notice("the text names no line of a file in this project")
    return fragments


def _places(text: str) -> Iterator[tuple[str, int]]:
    # A log that was copied from a web page has no-break spaces.
    for line in _COLOUR.sub("", text).replace("\xa0", " ").split("\n"):
        for match in _PLACE.finditer(line):
            path, number = (value for name, value in match.groupdict().items() if value and name != "package")
            if path.startswith("file://"):
                path = unquote(path.removeprefix("file://"))
            folders = (match["package"] or "").split(".")[:-2]
            yield "/".join([*folders, path.replace("\\", "/")]), int(number)


class _Locator:
    """Finds the file that a message means, though it may come from another folder or another machine."""

    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._by_name: dict[str, list[str]] = {}
        for path in list_files(paths.root).paths:
            self._by_name.setdefault(path.rpartition("/")[2], []).append(path)

    def locate(self, named: str) -> str | None:
        # Words before a path cannot be told from a path with spaces until one of the readings exists.
        readings = dict.fromkeys((named, named.rpartition(" ")[2].removeprefix("file://")))
        return next((self._paths.shown(path) for reading in readings if (path := self._find(reading))), None)

    def _find(self, named: str) -> str | None:
        namesakes = self._by_name.get(named.rpartition("/")[2], [])
        if not namesakes or "\0" in named:
            return None
        if os.path.exists(absolute := os.path.realpath(os.path.join(self._paths.base, named))):
            return next((path for path in namesakes if self._paths.absolute(path) == absolute), None)
        if re.search(r"(^|/)(site-packages|node_modules|lib/python[\d.]*|pkg/mod|\.cargo)/", named):
            return None
        named = "/" + os.path.normpath(named).removeprefix("/")
        containing = [path for path in namesakes if named.endswith("/" + path)]
        ending = [path for path in namesakes if ("/" + path).endswith(named)]
        return max(containing, key=len, default=ending[0] if len(ending) == 1 else None)
