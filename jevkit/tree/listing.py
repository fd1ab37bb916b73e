"""List the files under a root as git would, before any exclusion of ours."""

import fcntl
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from jevkit.config.settings import FILES
from jevkit.errors import JevError
from jevkit.tree.exclusions import IGNORE_FILES, IgnoreFiles, Rules
from jevkit.tree.git import start_git
from jevkit.tree.roots import find_root, work_tree

# Our own ignore files count even where git is told to ignore them.
_LIST_FILES = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", *(f"-x!{name}" for name in IGNORE_FILES))


class Listing(NamedTuple):
    # Sorted, and relative to the root. A folder that was not entered ends with a slash.
    paths: list[str]
    unreadable: list[str]


def list_files(root: str) -> Listing:
    return start_listing(root)()


def start_listing(root: str) -> Callable[[], Listing]:
    """Set git to work, and return the function that waits for its list; the caller has other things to do."""
    try:
        # An ignored folder is its own root, and git would list nothing in it.
        in_git = bool(work_tree(root)) and find_root(root) == work_tree(root)
        process = start_git(root, *_LIST_FILES) if in_git else None
    except JevError:
        process = None
    if process and process.stdout and sys.platform == "linux":
        # git can then finish while nobody reads.
        with suppress(OSError):
            fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 2**20)

    def finish() -> Listing:
        output, errors = process.communicate() if process else (b"", b"")
        if process and not process.returncode:
            listing = _with_nested_repositories(root, os.fsdecode(output).split("\0")[:-1], os.fsdecode(errors))
        else:
            unreadable: list[str] = []
            listing = Listing(list(islice(_scan(root, unreadable), FILES.get() + 1)), unreadable)
        if len(listing.paths) > FILES.get():
            raise JevError(f"the number of files in {root} is {FILES.exceeded()}")
        listing.paths.sort()
        return listing

    return finish


def _with_nested_repositories(root: str, entries: list[str], warnings: str) -> Listing:
    # The quoted path is the only part of git's warning that is the same in every locale.
    unreadable = re.findall(r"['\"«„“] ?(.+)/ ?['\"»“”]", warnings) if warnings else []
    paths = dict.fromkeys(entries)  # A file in conflict is listed once for each side.
    nested = [path for path in paths if path[-1] == "/"]
    if ".gitmodules" in paths:
        nested += [path for path in paths if os.path.isdir(folder := f"{root}/{path}") and not os.path.islink(folder)]
    for entry in set(nested):
        del paths[entry]
        folder = entry.rstrip("/")
        inner = list_files(f"{root}/{folder}")
        paths |= dict.fromkeys(f"{folder}/{path}" for path in inner.paths)
        unreadable += [f"{folder}/{path}" for path in inner.unreadable]
    return Listing(list(paths), unreadable)


def _scan(root: str, unreadable: list[str]) -> Iterator[str]:
    gitignore = IgnoreFiles(root, (".gitignore",))
    jevignore = IgnoreFiles(root, IGNORE_FILES)
    rules = Rules(root, jevignore)
    may_want_dependencies = any(re.search(r"(?m)^!", jevignore.read(name)) for name in IGNORE_FILES)
    folders = [""]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(os.path.join(root, folder)) as scanner:
                entries = [(entry.name, entry.is_dir(follow_symlinks=False)) for entry in scanner]
        except OSError:
            unreadable.append(folder.rstrip("/") or ".")
            continue
        for name, is_folder in entries:
            path = folder + name + "/" * is_folder
            if name in (".git", ".hg", ".svn", ".jj") or (gitignore.ignores(path) and name not in IGNORE_FILES):
                continue
            if not is_folder or (rules.is_dependency(path) and not may_want_dependencies):
                yield path
            elif os.path.lexists(os.path.join(root, path, ".git")):
                listing = list_files(os.path.join(root, path[:-1]))
                yield from (path + below for below in listing.paths)
                unreadable += [path + below for below in listing.unreadable]
            else:
                folders.append(path)
