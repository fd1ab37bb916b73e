"""Input that is not JSON: lists of paths, and raw text."""

import codecs
import os
import re
from collections.abc import Iterator
from typing import BinaryIO

from jevkit.config.settings import LINE_BYTES
from jevkit.errors import JevError
from jevkit.records import Record, Summary
from jevkit.sources.files import file_fragments, language_named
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
    # Names are bytes, which decoding could damage, unless an editor or PowerShell has marked them as text.
    is_text = data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    listed = decode(data) if is_text else os.fsdecode(data)
    for name in listed.split("\0") if "\0" in listed else map(_as_on_disk, re.split(r"[\r\n]+", listed)):
        if name and not os.path.isdir(name):
            summary.count("files")
            yield {"kind": "file", "path": os.path.relpath(name)}


def _as_on_disk(name: str) -> str:
    """A typed list has stray spaces, and git quotes a name that is not plain ASCII."""
    if os.path.lexists(name) or not (name := name.strip()).startswith('"'):
        return name
    from jevkit.sources.unified import unquote

    return unquote(name)


def text_fragments(stream: BinaryIO, summary: Summary, language: str) -> list[Record]:
    language = language_named(language)
    fragments = file_fragments(STDIN_PATH, decode(read_all(stream, summary)), language)
    summary.count("fragments", len(fragments))
    return fragments
