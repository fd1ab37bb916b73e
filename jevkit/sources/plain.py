"""Input that is not JSON: lists of paths, and raw text."""

import os
from collections.abc import Iterator
from typing import BinaryIO

from jevkit.config.settings import LINE_BYTES
from jevkit.errors import JevError
from jevkit.records import Record, Summary
from jevkit.sources.files import file_fragments
from jevkit.tree.text import decode

STDIN_PATH = "-"


def read_all(stream: BinaryIO, summary: Summary) -> bytes:
    data = stream.read(LINE_BYTES.get() + 1)
    if len(data) > LINE_BYTES.get():
        raise JevError(f"the input is {LINE_BYTES.exceeded()}")
    if not data:
        summary.stop("no_input", "the input was empty")
    return data


def path_records(stream: BinaryIO, summary: Summary) -> Iterator[Record]:
    """File records for paths that end with NUL or, if there is none, with a line break. Folders are passed over."""
    data = read_all(stream, summary)
    for name in data.split(b"\0") if b"\0" in data else data.splitlines():
        if name and not os.path.isdir(name):
            summary.count("files")
            yield {"kind": "file", "path": os.path.relpath(os.fsdecode(name))}


def text_fragments(stream: BinaryIO, summary: Summary, language: str) -> list[Record]:
    fragments = file_fragments(STDIN_PATH, decode(read_all(stream, summary)), language)
    summary.count("fragments", len(fragments))
    return fragments
