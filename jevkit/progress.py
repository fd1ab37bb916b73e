"""Long work reports its progress here; a front end decides whether and how to show it."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar

type Listener = Callable[[str, int, int], None]

listener: ContextVar[Listener | None] = ContextVar("progress listener", default=None)


def report(label: str, done: int, total: int) -> None:
    if listen := listener.get():
        listen(label, done, total)


def track[T](items: Iterable[T], label: str, total: int) -> Iterator[T]:
    for done, item in enumerate(items, 1):
        yield item
        report(label, done, total)
