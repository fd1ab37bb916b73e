"""Which folder a path is searched under."""

import os
from collections.abc import Iterator

from jevkit.config.consent import consented_roots
from jevkit.errors import JevError
from jevkit.tree.git import git


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it. Both are real, absolute paths."""
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def ancestors(folder: str) -> Iterator[str]:
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder


def work_tree(folder: str) -> str | None:
    return next((above for above in ancestors(folder) if os.path.lexists(os.path.join(above, ".git"))), None)


def find_root(path: str = ".", base: str = ".") -> str:
    """The real path of the root for a file or folder, seen from the working directory `base`.

    It is the enclosing git work tree, else the nearest folder with consent, else the working directory. A folder that
    git ignores, or one outside all three, is its own root.
    """
    real = os.path.realpath(os.path.join(base, path))
    folder = real if os.path.isdir(real) else os.path.dirname(real)
    if top := work_tree(folder):
        # A home folder kept in git must not swallow the folders below it.
        is_own_root = folder != top and (is_too_wide(top) or _is_ignored(top, folder))
        return folder if is_own_root else top
    here = os.path.realpath(base)
    granted = consented_roots()
    nearest = next((above for above in ancestors(folder) if above in granted), None)
    return nearest or (here if is_within(folder, here) and not is_too_wide(here) else folder)


def has_stored_consent(root: str, recipient: str) -> bool:
    return any(is_within(root, granted) for granted in consented_roots(recipient))


def is_too_wide(root: str) -> bool:
    return root in ("/", os.path.realpath(os.path.expanduser("~")))


def _is_ignored(top: str, folder: str) -> bool:
    try:
        return bool(git(top, "check-ignore", "--", "./" + os.path.relpath(folder, top)))
    except JevError:
        return False


class Paths:
    """Converts between paths under a root and paths as records give them: relative to the working directory."""

    def __init__(self, root: str, base: str = ".") -> None:
        self.root = root
        self.base = os.path.realpath(base)
        self._inside = self.base.rstrip("/") + "/"

    def absolute(self, path: str) -> str:
        return os.path.join(self.root, path)

    def shown(self, path: str) -> str:
        absolute = self.absolute(path)
        return (
            absolute[len(self._inside) :] if absolute.startswith(self._inside) else os.path.relpath(absolute, self.base)
        )

    def under_root(self, shown: str) -> str:
        """The path under the root ("" for the root itself), with links resolved. One outside it is an error."""
        real = os.path.realpath(os.path.join(self.base, shown))
        if not is_within(real, self.root):
            raise JevError(f"{shown} is outside the root {self.root}")
        return real[len(self.root) :].lstrip("/")
