"""Spread CPU-bound work over the cores."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import batched, chain, islice

from jevkit.errors import JevError


def ordered_map[T, R](work: Callable[[T], R], items: Iterable[T], batch_size: int = 24) -> Iterator[R]:
    """Like `map`, in order and in flat memory. Input of one batch stays in this process; `work` must pickle."""
    batches = batched(items, batch_size, strict=False)
    head = list(islice(batches, 2))
    cores = os.process_cpu_count() or 1
    if len(head) < 2 or cores == 1:
        yield from map(work, chain.from_iterable(chain(head, batches)))
        return

    import multiprocessing
    import threading
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    # A fresh worker would otherwise import modules from the tree that is being searched.
    os.environ["PYTHONSAFEPATH"] = "1"
    # Forking starts at once, but is sound only on Linux and while no other thread runs Python.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    pool = ProcessPoolExecutor(cores, context, initializer=_start_worker)
    pending: deque[Future[list[R]]] = deque()
    try:
        for batch in chain(head, batches):
            pending.append(pool.submit(_run_batch, work, batch))
            while len(pending) > 4 * cores or (pending and pending[0].done()):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenExecutor:
        raise JevError("a worker process was killed, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _run_batch[T, R](work: Callable[[T], R], batch: tuple[T, ...]) -> list[R]:
    return [work(item) for item in batch]


def _start_worker() -> None:
    import multiprocessing
    import signal
    import threading

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def exit_with_parent() -> None:
        parent.join()
        os._exit(1)

    # An orphan would hold its parent's pipes and locks for ever.
    threading.Thread(target=exit_with_parent, daemon=True).start()
