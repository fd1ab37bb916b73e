"""Where each root's index is kept, the lock on it, and its removal."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from jevkit.config.folders import cache_folder
from jevkit.index.documents import file_key


def _indexes_folder() -> str:
    return os.path.join(cache_folder(), "index")


def folder_of(root: str) -> str:
    return os.path.join(_indexes_folder(), f"{file_key(root):016x}")


@contextmanager
def locked(folder: str, wait: bool = True) -> Iterator[None]:
    """The lock file stays, so that all processes lock the same one. Its time says when the index was last used."""
    with open(folder + ".lock", "ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        try:
            yield
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)


def remove_index(folder: str) -> None:
    if os.path.exists(folder):
        import shutil

        shutil.rmtree(folder, ignore_errors=True)


def clear_indexes(unused_days: float | None = None) -> None:
    """Remove every index, or only those long unused. One that is being written stays."""
    with suppress(FileNotFoundError), os.scandir(_indexes_folder()) as entries:
        for folder in [entry.path for entry in entries if entry.is_dir()]:
            with suppress(OSError):
                if (
                    unused_days is None
                    or time.time() - os.path.getmtime(folder + ".lock") > max(unused_days, 0.01) * 86400
                ):
                    with locked(folder, wait=False):
                        remove_index(folder)
