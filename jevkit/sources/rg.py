"""The matches of `rg --json` as the functions around them."""

import base64
import os
from collections.abc import Iterator
from itertools import groupby
from typing import BinaryIO

from jevkit.errors import JevError
from jevkit.records import Record, Summary, parse_json, read_lines
from jevkit.sources.files import read_named
from jevkit.sources.places import enclosing_fragments
from jevkit.tree.text import Skipped, decode
from jevkit.tree.walk import note_skip


def rg_fragments(stream: BinaryIO, summary: Summary, base: str = ".") -> Iterator[Record]:
    summary.count("fragments", 0)
    for path, matches in groupby(_matches(stream, summary), key=lambda match: match[0]):
        try:
            fragments = enclosing_fragments(path, decode(read_named(path, base)), (line for _, line in matches))
        except Skipped as skipped:
            if skipped.reason == "missing":
                raise JevError(f"{path}: no such file; run rg on files, from this folder") from None
            note_skip(summary, path, skipped, named=True)
            continue
        summary.count("files")
        summary.count("fragments", len(fragments))
        yield from fragments


def _matches(stream: BinaryIO, summary: Summary) -> Iterator[tuple[str, int]]:
    last_type = None
    for number, line in read_lines(stream):
        message = parse_json(line, f"line {number}")
        try:
            if (last_type := message["type"]) == "match":
                named = message["data"]["path"]
                path = named["text"] if "text" in named else os.fsdecode(base64.b64decode(named["bytes"]))
                yield os.path.relpath(path), int(message["data"]["line_number"])
        except KeyError, TypeError, ValueError:
            raise JevError(f"line {number}: not a message of rg --json with a path and a line number") from None
    if last_type != "summary":
        summary.stop("no_summary" if last_type else "no_input", "rg's output ended early, so it may be partial")
