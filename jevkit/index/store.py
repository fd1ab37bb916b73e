"""The stored index of a root: a cache that every query brings up to date, and that many processes share."""

import os
from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property

import tantivy

from jevkit.config.folders import cache_folder, private_folder
from jevkit.config.settings import INDEX_DAYS
from jevkit.index.corpus import SCHEMA, Corpus
from jevkit.index.documents import file_key
from jevkit.index.folders import clear_indexes, folder_of, locked, remove_index
from jevkit.index.manifest import Manifest, current_version, empty_manifest, stamps_now
from jevkit.index.terms import terms
from jevkit.records import Record, Summary
from jevkit.tree.listing import Listing, start_listing

# Deleted documents cost space and loosen tantivy's proposals, so after this many edits for each file we start afresh.
_CHURN_BEFORE_REBUILD = 2
_LEAST_CHURN = 500


class Index:
    """A root's index as of one moment. Paths are relative to the root."""

    def __init__(self, root: str, stored: tantivy.Index) -> None:
        self.root = root
        self.stored = stored
        self.corpus = Corpus(stored)
        self.manifest = Manifest(*self.corpus.manifest)
        self.unreadable_folders: list[str] = []

    @cached_property
    def files(self) -> dict[str, str]:
        """The content hash of every indexed file."""
        return {path: digest for path, digest in zip(self.manifest.paths, self.manifest.hashes, strict=True) if digest}

    def hash_of(self, path: str) -> str:
        return self.manifest.hashes[bisect_left(self.manifest.paths, path)]

    @cached_property
    def _path_by_key(self) -> dict[object, str]:
        return {file_key(path): path for path in self.files}

    def paths_mentioning(self, identifier: str) -> list[str]:
        """Every file that holds the identifier, and perhaps some that hold only one like it."""
        if not (needed := terms(identifier)):
            return list(self.files)
        return sorted(self._path_by_key[key] for key in self.corpus.keys_holding(needed))


def is_damage(error: BaseException) -> bool:
    """Whether this is how tantivy or marshal reports a broken or unwritable index. A Rust panic is no `Exception`."""
    return isinstance(error, ValueError | EOFError | TypeError | OSError) or type(error).__name__ == "PanicException"


def with_indexes[T](roots: Sequence[str], summary: Summary, use: Callable[[list[Index]], T]) -> T:
    """Run `use` on fresh indexes, and on rebuilt ones if damage shows only once documents are read."""
    indexes = [open_index(root, summary) for root in roots]
    try:
        return use(indexes)
    except BaseException as error:
        if not is_damage(error):
            raise
    return use([open_index(root, summary, rebuild=True) for root in roots])


def open_index(root: str, summary: Summary, rebuild: bool = False) -> Index:
    finish_listing = start_listing(root)
    folder = folder_of(root)
    index = None if rebuild else _load(root, folder)
    # git lists the files while we stat those that we know, which are nearly always the same ones.
    stamps = stamps_now(root, index.manifest.paths) if index else []
    listing = finish_listing()
    if not index or listing.paths != index.manifest.paths:
        stamps = stamps_now(root, listing.paths)
    if not index or not _is_current(index, listing, stamps):
        try:
            index = _update(root, folder, listing, stamps, rebuild)
        except BaseException as error:
            if not is_damage(error):
                raise
            summary.notice(f"the index is kept in memory, since it cannot be written to {folder}: {error}")
            index = _refreshed(root, tantivy.Index(SCHEMA), empty_manifest(), listing, stamps)
    index.unreadable_folders = listing.unreadable
    with suppress(OSError):
        os.utime(folder + ".lock")
    return index


def _is_current(index: Index, listing: Listing, stamps: list[int]) -> bool:
    return stamps == index.manifest.stamps and listing.paths == index.manifest.paths


def _load(root: str, folder: str) -> Index | None:
    try:
        index = Index(root, tantivy.Index.open(folder))
    except BaseException as error:
        if not is_damage(error):
            raise
        return None
    return index if index.manifest.version == current_version() else None


def _update(root: str, folder: str, listing: Listing, stamps: list[int], rebuild: bool) -> Index:
    private_folder(cache_folder(), "index")
    with locked(folder):
        # Another process may have done the work, or have been in the middle of it when we first looked.
        index = None if rebuild else _load(root, folder)
        if index and _is_current(index, listing, stamps):
            return index
        if index and index.manifest.churn <= max(_LEAST_CHURN, _CHURN_BEFORE_REBUILD * len(listing.paths)):
            try:
                return _refreshed(root, index.stored, index.manifest, listing, stamps)
            except BaseException as error:
                if not is_damage(error):
                    raise
        remove_index(folder)
        os.mkdir(folder, 0o700)
        try:
            index = _refreshed(root, tantivy.Index(SCHEMA, folder), empty_manifest(), listing, stamps)
        except BaseException:
            remove_index(folder)
            raise
    clear_indexes(unused_days=INDEX_DAYS.get())
    return index


def _refreshed(root: str, stored: tantivy.Index, old: Manifest, listing: Listing, stamps: list[int]) -> Index:
    from jevkit.index.refresh import refresh

    refresh(stored, root, old, listing.paths, stamps)
    return Index(root, stored)


def describe_index(root: str) -> Record:
    """The state of a root's index, which is left as it is: `none`, `stale` or `fresh`."""
    folder = folder_of(root)
    if not (index := _load(root, folder)):
        return {"state": "none", "folder": folder, "files": 0, "bytes": 0}
    listing = start_listing(root)()
    state = "fresh" if _is_current(index, listing, stamps_now(root, listing.paths)) else "stale"
    with os.scandir(folder) as entries:
        size = sum(entry.stat().st_size for entry in entries)
    return {"state": state, "folder": folder, "files": len(index.files), "bytes": size}
