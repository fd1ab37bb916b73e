"""A bar on stderr for work that takes over a second, when stderr is a terminal."""

import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.1


class ProgressBar:
    def __init__(self) -> None:
        self._next_draw = time.monotonic() + QUIET_SECONDS
        self._bar: Progress | None = None

    def update(self, label: str, done: int, total: int) -> None:
        if done >= total:
            self.clear()
        elif (now := time.monotonic()) >= self._next_draw:
            self._next_draw = now + REDRAW_SECONDS
            if sys.stderr.isatty():
                bar = self._bar or self._start()
                bar.update(bar.task_ids[0], description=label, completed=done, total=total, refresh=True)

    def _start(self) -> Progress:
        from rich.console import Console
        from rich.progress import Progress

        self._bar = Progress(
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._bar.add_task("")
        self._bar.start()
        return self._bar

    def clear(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None
