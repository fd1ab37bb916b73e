"""Get the vectors that a search lacks: some now, and the rest in a process that outlives it."""

import fcntl
import marshal
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from jevkit.config.settings.semantic import BACKGROUND, WAIT_SECONDS
from jevkit.index.store import open_index
from jevkit.rank.semantic.model import Model
from jevkit.rank.semantic.space import Gaps, IndexedSpace, Space, given_space
from jevkit.records import Summary

# Whoever asked for meaning by name waits this many times as long as `auto`, and in any case for the source's cards.
_PATIENCE = 5
_NICENESS = 10


def supply(spaces: Sequence[Space], summary: Summary, is_asked_for: bool, likeliest: Sequence[str] = ()) -> None:
    """Make vectors for as long as a search may wait, and say what is left. The `likeliest` files come first."""
    deadline = time.monotonic() + WAIT_SECONDS.get() * (_PATIENCE if is_asked_for else 1)
    gaps = [space.gaps() for space in spaces]
    for space, own in zip(spaces, gaps, strict=True):
        if is_asked_for and own.source_cards:
            # A worker goes from the front, so the two do not make the same ones.
            space.fill(Gaps(own.source_cards[::-1], [], []))
    left = []
    for space, own in zip(spaces, gaps, strict=True):
        if any(own):
            _fill_some(space, space.gaps() if is_asked_for else own, likeliest, deadline)
            left.append(own := space.gaps())
            if any(own) and BACKGROUND.get():
                _start_worker(space)
    _note(left, sum(len(space.paths) for space in spaces), summary)


def _fill_some(space: Space, gaps: Gaps, likeliest: Sequence[str], deadline: float) -> None:
    source = set(gaps.source_cards)
    gaps = gaps._replace(source_cards=list(dict.fromkeys([*filter(source.__contains__, likeliest), *gaps[0][::-1]])))
    with _sole_worker(space.vectors.folder) as is_idle:
        pass
    if is_idle:
        space.fill(gaps, deadline)
    elif source:
        space.fill(Gaps(gaps.source_cards, [], []), deadline)


def _note(left: Sequence[Gaps], files: int, summary: Summary) -> None:
    how = "in the background" if BACKGROUND.get() else "by later searches"
    if unread := sum(len(gaps.source_cards) + len(gaps.other_cards) for gaps in left):
        summary.count("files_without_vectors", unread)
        summary.notice(f"{unread:,} of {files:,} files were searched by words alone; their vectors are made {how}")
    elif skimmed := sum(len(gaps.wholes) for gaps in left):
        summary.notice(f"{skimmed:,} of {files:,} files are embedded in outline only; the rest is done {how}")


@contextmanager
def _sole_worker(folder: str) -> Iterator[int | None]:
    """The descriptor that holds the lock of a root's one worker, or None if there is a worker already."""
    with open(os.path.join(folder, "worker.lock"), "ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            yield None
        else:
            yield lock.fileno()


def _start_worker(space: Space) -> None:
    with _sole_worker(space.vectors.folder) as lock:
        if lock is None:
            return
        import subprocess
        import tempfile
        import threading

        given = None if isinstance(space, IndexedSpace) else {path: space.read(path) for path in space.paths}
        with tempfile.TemporaryFile(dir=space.vectors.folder) as job:
            marshal.dump((space.root, tuple(space.model), space.paths, given), job)
            job.seek(0)
            # It inherits the lock and none of our output, so that nothing that waits for us waits for it.
            worker = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=job,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[lock],
                cwd="/",
                start_new_session=True,
            )
    threading.Thread(target=worker.wait, daemon=True).start()


def _work() -> None:
    """The worker. It ends when it is done, or when its folder is removed, as `jev cache clear` does."""
    root, fields, paths, given = marshal.loads(sys.stdin.buffer.read())
    if given is None:
        index = open_index(root, Summary())
        space: Space = IndexedSpace(index, Model(*fields), [path for path in paths if path in index.files])
    else:
        space = given_space(root, Model(*fields), given)
    # Only now, since searches may have been waiting for the index.
    os.nice(_NICENESS)
    space.fill(space.gaps(), threads=max(2, (os.process_cpu_count() or 1) // 2))


if __name__ == "__main__":
    _work()
