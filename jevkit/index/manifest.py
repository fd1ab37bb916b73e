"""What the index knows of each listed file, and how that differs from the tree now."""

import os
import sys
import time
from functools import cache, partial
from operator import attrgetter
from typing import NamedTuple

import xxhash

from jevkit import __version__
from jevkit.config.settings import EXTENSIONS, FILE_BYTES
from jevkit.syntax.languages import EXTRA, has_grammar

# The modules whose code decides what is stored. A change to any of them, in an upgrade too, starts a new index.
_SHAPING_FOLDERS = ("index", "syntax", "tree")
# A file's times can stay the same through edits within one tick of the file system's clock.
_FINE_TICK_NS = 50_000_000
_COARSE_TICK_NS = 3_000_000_000
MISSING, UNSETTLED = 0, 1
_CHANGING = attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino")


class Manifest(NamedTuple):
    """Columns with one item for each listed file, since lists of plain values load and compare fastest."""

    version: str
    paths: list[str]
    stamps: list[int]
    # The content's hash, or "" for a file that is not indexed.
    hashes: list[str]
    term_counts: list[int]
    # By path: the reason and detail of each exclusion.
    skips: dict[str, tuple[str, str]]
    # By path: the `flaw_in` each file that has one.
    flaws: dict[str, str]
    # Files replaced since the last rebuild.
    churn: int = 0


def empty_manifest() -> Manifest:
    return Manifest(current_version(), [], [], [], [], {}, {})


def current_version() -> str:
    return f"{code_version()} {FILE_BYTES.get()} {EXTENSIONS.get()}"


@cache
def code_version() -> str:
    package = os.path.dirname(os.path.dirname(__file__))
    digest = xxhash.xxh3_64(f"{__version__} {sys.hash_info.width} {has_grammar(EXTRA[0].name)}".encode())
    for folder in _SHAPING_FOLDERS:
        for name in sorted(os.listdir(f"{package}/{folder}")):
            if name.endswith(".py"):
                with open(f"{package}/{folder}/{name}", "rb") as source:
                    digest.update(source.read())
    return digest.hexdigest()


def stamps_now(root: str, paths: list[str]) -> list[int]:
    """A number for each file that changes whenever the file does."""
    stamps: list[int] = []
    folder = os.open(root, os.O_RDONLY)
    # This is most of a search's time, so the loop runs in C, and is taken up again after a file that is gone.
    remaining = map(hash, map(_CHANGING, map(partial(os.lstat, dir_fd=folder), paths)))
    while len(stamps) < len(paths):
        try:
            stamps.extend(remaining)
        except OSError:
            stamps.append(MISSING)
    os.close(folder)
    return stamps


def is_settled(path: str) -> bool:
    """Whether any edit from now on is sure to change the file's stamp."""
    try:
        changed = os.lstat(path).st_ctime_ns
    except OSError:
        return False
    return time.time_ns() - changed > (_FINE_TICK_NS if changed % 10_000_000 else _COARSE_TICK_NS)
