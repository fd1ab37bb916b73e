"""Which paths may differ between a commit and the work tree, asked so that the work tree cannot hide one."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from jevkit.errors import JevError
from jevkit.tree.git import git

ABSENT, LINK, SUBMODULE = "000000", "120000", "160000"


class Touched(NamedTuple):
    path: str
    old_mode: str = ABSENT
    old_id: str = ""
    # For a file that git does not track, only its presence is known.
    new_mode: str = "100644"
    # Empty unless the index holds what the work tree does.
    new_id: str = ""


def touched_paths(root: str, commit: str) -> list[Touched]:
    """Sorted, untracked files included. A file whose time changed is listed even if its content did not."""
    found = {entry.path: entry for entry in _tracked(root, commit)}
    for name in _names(git(root, "ls-files", "-z", "--others", "--exclude-standard")):
        path = name.removesuffix("/")
        # git lists a repository inside this one as a folder.
        mode = SUBMODULE if name != path else _mode_of(os.path.join(root, path))
        found[path] = found.get(path, Touched(path))._replace(new_mode=mode, new_id="")
    if os.path.exists(os.path.join(root, ".gitmodules")):
        # Their work trees may have changed even if their commits have not.
        for line in _names(git(root, "ls-files", "-z", "--stage")):
            if line.startswith(SUBMODULE):
                path, object_id = line.partition("\t")[2], line.split()[1]
                found.setdefault(path, Touched(path, SUBMODULE, object_id, SUBMODULE, object_id))
    return sorted(found.values())


def _tracked(root: str, commit: str) -> Iterator[Touched]:
    # Plumbing, which the user's diff settings leave alone. The flag overrides `ignore = all` in .gitmodules.
    arguments = ("diff-index", "-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=dirty", commit, "--")
    fields = _names(git(root, *arguments, config=_no_filters(root)))
    for status, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, old_id, new_id, _ = status.removeprefix(":").split()
        yield Touched(
            path, old_mode, old_id if old_id.strip("0") else "", new_mode, new_id if new_id.strip("0") else ""
        )


def _no_filters(root: str) -> list[str]:
    """Settings that stop git from running a filter, as it would for a file that is as new as the index."""
    keys = _names(git(root, "config", "-z", "--list", "--name-only"))
    filters = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
    if odd := [name for name in filters if "=" in name]:
        raise JevError(f"git's {odd[0]} cannot be switched off, since its name holds =")
    return [f"{name}.{setting}" for name in filters for setting in ("clean=", "process=", "required=false")]


def _mode_of(absolute: str) -> str:
    return LINK if os.path.islink(absolute) else "100755" if os.access(absolute, os.X_OK) else "100644"


def ignored_by(root: str, ignore_files: set[str]) -> list[str]:
    """The untracked files that git passes over because of a rule in one of these .gitignore files."""
    ignored = git(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
    # ./ keeps a name that starts with a colon from being read as a pattern.
    asked = b"".join(b"./" + name + b"\0" for name in ignored.split(b"\0")[:-1])
    fields = _names(git(root, "check-ignore", "-z", "--verbose", "--stdin", stdin=asked)) if asked else []
    return [path[2:] for source, path in zip(fields[::4], fields[3::4], strict=True) if source in ignore_files]


def _names(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]
