"""The commit that a change started from, and the files in it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, cast

from jevkit.errors import JevError
from jevkit.records import Summary
from jevkit.tree.git import git, start_git
from jevkit.tree.roots import work_tree
from jevkit.tree.text import decode


def merge_base(rev: str, root: str) -> str:
    """The last commit that HEAD shares with `rev`."""
    try:
        commit = git(root, "rev-parse", "--verify", "--end-of-options", f"{rev}^{{commit}}").decode().strip()
    except JevError as error:
        raise JevError(f"{rev}: no such revision; is it fetched? ({error})") from None
    try:
        return git(root, "merge-base", commit, "HEAD").decode().strip()
    except JevError:
        raise JevError(f"{rev} shares no history with HEAD; a shallow clone needs git fetch --unshallow") from None


class Objects:
    """Reads a repository's objects as they are stored: no attribute, filter or driver has a say."""

    def __init__(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        self._requests = requests
        self._answers = answers

    def blob(self, object_id: str, most: int) -> bytes:
        """Up to `most` bytes of a blob."""
        self._requests.write(f"{object_id}\n".encode())
        self._requests.flush()
        header = self._answers.readline().split()
        if header[1:2] != [b"blob"]:
            raise JevError(f"git cannot read the object {object_id}")
        size = int(header[2])
        data = self._answers.read(min(size, most))
        left = size - len(data) + len(b"\n")
        while left and (skipped := self._answers.read(min(left, 2**20))):
            left -= len(skipped)
        if left:
            raise JevError(f"git stopped in the middle of the object {object_id}")
        return data


@contextmanager
def open_objects(root: str) -> Iterator[Objects]:
    with start_git(root, "cat-file", "--batch") as process:
        yield Objects(cast("IO[bytes]", process.stdin), cast("IO[bytes]", process.stdout))


class Revision:
    """The files of one commit. Paths are under the root."""

    def __init__(self, root: str, commit: str) -> None:
        self.root = root
        self.commit = commit
        self._paths: frozenset[str] | None = None

    @property
    def paths(self) -> frozenset[str]:
        if self._paths is None:
            listing = git(self.root, "ls-tree", "-r", "-z", "--name-only", "--end-of-options", self.commit)
            self._paths = frozenset(listing.decode(errors="surrogateescape").split("\0")[:-1])
        return self._paths

    def read(self, path: str) -> bytes | None:
        """A file's bytes, or None if the commit has no such file. Links are followed within the commit."""
        if path not in self.paths:
            return None
        request = f"{self.commit}:{path}\0".encode(errors="surrogateescape")
        answer = git(self.root, "cat-file", "-z", "--batch=%(objecttype)", "--follow-symlinks", stdin=request)
        kind, _, content = answer.partition(b"\n")
        return content[:-1] if kind == b"blob" else None


def text_before_change(file: str, summary: Summary, base: str = ".") -> str | None:
    """A file that steers a gate, as it was at the merge base: None unless the input is a change and it was there."""
    if not (commit := summary.details.get("merge_base")) or not (root := work_tree(base := os.path.realpath(base))):
        return None
    revision, absolute = Revision(root, str(commit)), os.path.normpath(os.path.join(base, file))
    # As it is spelled first, since the change may have made it a link.
    versions = (revision.read(os.path.relpath(path, root)) for path in (absolute, os.path.realpath(absolute)))
    return next((decode(data) for data in versions if data is not None), None)
