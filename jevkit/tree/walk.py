"""The files that are searched, and the reason for each that is not."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from jevkit.config.settings import FILE_BYTES
from jevkit.errors import JevError
from jevkit.records import Summary
from jevkit.tree.exclusions import HEAD_BYTES, IGNORE_FILES, IgnoreFiles, Rules, check_content
from jevkit.tree.listing import list_files
from jevkit.tree.roots import Paths, find_root, is_too_wide, is_within
from jevkit.tree.text import Skipped, decode, read_bytes


class Scope(NamedTuple):
    """A root, and the files and folders under it that were asked for; "" is all of it."""

    paths: Paths
    parts: tuple[str, ...]
    # What the scopes of roots inside this one cover.
    ceded: tuple[str, ...] = ()

    @property
    def is_whole(self) -> bool:
        return "" in self.parts and not self.ceded

    def holds(self, path: str) -> bool:
        is_asked = any(not part or is_within(path, part) for part in self.parts)
        return is_asked and not (self.ceded and any(is_within(path, part) for part in self.ceded))


def find_scopes(named: Sequence[str], roots: Sequence[str] = (), base: str = ".") -> list[Scope]:
    """Group the paths that the user named by root. With none, it is all of `roots`, or else the working directory."""
    for path in (*named, *roots):
        if not os.path.exists(os.path.join(base, path)):
            raise JevError(f"{path}: no such file or folder")
    for root in roots:
        if not os.path.isdir(os.path.join(base, root)):
            raise JevError(f"{root}: a root must be a folder")
    given = [os.path.realpath(os.path.join(base, root)) for root in roots]
    if not named and not roots and is_too_wide(here := os.path.realpath(base)):
        raise JevError(f"{here} is searched only when you name it; change to a project, or give . as the path")
    parts: dict[str, list[str]] = {}
    for path in named or given or ["."]:
        real = os.path.realpath(os.path.join(base, path))
        around = (root for root in given if is_within(real, root))
        root = max(around, key=len, default=given[0]) if given else find_root(path, base)
        parts.setdefault(root, []).append(Paths(root, base).under_root(path))
    return [Scope(Paths(root, base), tuple(inside), _covered_below(root, parts)) for root, inside in parts.items()]


def _covered_below(root: str, parts: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    inner_roots = [other for other in parts if other != root and is_within(other, root)]
    return tuple(os.path.relpath(os.path.join(inner, part), root) for inner in inner_roots for part in parts[inner])


def listed_rules(root: str, listed: Iterable[str]) -> Rules:
    return Rules(root, IgnoreFiles(root, IGNORE_FILES, {path for path in listed if path.endswith(IGNORE_FILES)}))


def note_skip(summary: Summary, path: str, skipped: Skipped, named: bool = False) -> None:
    """A deliberate exclusion is only counted; a file that could not be read makes the result partial."""
    summary.excluded[skipped.reason] += 1
    if skipped.reason == "unreadable":
        summary.stop("unreadable", f"{path}: cannot be read ({skipped.detail})")
    elif named or skipped.reason == "special":
        summary.notice(f"{path}: skipped, {skipped.detail}")


def note_flaws(summary: Summary, flaws: Mapping[str, str]) -> None:
    """One notice for each flaw among those given by path."""
    for flaw in dict.fromkeys(filter(None, flaws.values())):
        first, *others = (path for path in flaws if flaws[path] == flaw)
        summary.notice(f"{first}{f' and {len(others)} more' if others else ''}: {flaw}")


def walk(scopes: Sequence[Scope], summary: Summary) -> Iterator[tuple[str, int | Skipped]]:
    """Each file's path from the working directory, with its size or the reason why it is skipped."""
    limit = FILE_BYTES.get()
    for scope in scopes:
        paths = scope.paths
        listing = list_files(paths.root)
        rules = listed_rules(paths.root, listing.paths)
        for folder in filter(scope.holds, listing.unreadable):
            note_skip(summary, paths.shown(folder), skipped := Skipped("unreadable", "the folder cannot be opened"))
            yield paths.shown(folder), skipped
        for path in filter(scope.holds, listing.paths):
            outcome: int | Skipped
            try:
                wanted = rules.check(path)
                check_content(path, read_bytes(absolute := paths.absolute(path), limit, HEAD_BYTES), wanted)
                outcome = os.path.getsize(absolute)
                summary.count("files")
            except FileNotFoundError:
                continue
            except Skipped as skipped:
                if skipped.reason == "missing":
                    continue
                note_skip(summary, paths.shown(path), outcome := skipped)
            yield paths.shown(path), outcome
        note_unlisted(scope, listing.paths, summary)


def note_unlisted(scope: Scope, listed: Sequence[str], summary: Summary) -> None:
    for part in scope.parts:
        if part and not os.path.isdir(scope.paths.absolute(part)) and part not in listed:
            summary.notice(f"{scope.paths.shown(part)}: skipped, git ignores it or it is not a regular file")


class Sources:
    """Reads files that a user or an agent names: only inside the root, and never an excluded one."""

    def __init__(self, paths: Paths) -> None:
        self.paths = paths
        self._limit = FILE_BYTES.get()

    @cached_property
    def listed(self) -> dict[str, None]:
        """The paths under the root, in order."""
        return dict.fromkeys(list_files(self.paths.root).paths)

    @cached_property
    def _rules(self) -> Rules:
        return listed_rules(self.paths.root, self.listed)

    def read(self, shown: str) -> str:
        """The text of a path from the working directory. Raises `Skipped`, with the reason `outside` too."""
        try:
            path = self.paths.under_root(shown)
        except JevError, ValueError:
            raise Skipped("outside", "outside the root") from None
        return self.read_under_root(path)

    def read_under_root(self, path: str) -> str:
        """A link is skipped, as in a walk."""
        wanted = self._rules.check(path)
        data = read_bytes(self.paths.absolute(path), self._limit)
        if path not in self.listed:
            raise Skipped("ignored", "a rule in .gitignore")
        check_content(path, data, wanted)
        return decode(data)
