"""Run a tool's work in a thread, relay its progress, and answer before the client gives up."""

import asyncio
import contextvars
import time
from collections.abc import Awaitable, Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor

from jevkit import progress
from jevkit.config.settings.agents import CALL_SECONDS
from jevkit.errors import JevError

type Relay = Callable[[float, float | None, str | None], Awaitable[None]]

PROGRESS_SECONDS = 0.5


class _Job:
    def __init__(self, pool: ThreadPoolExecutor, work: Callable[[], str]) -> None:
        self.state = "working"
        context = contextvars.copy_context()
        context.run(progress.listener.set, self._note)
        self.future: Future[str] = pool.submit(context.run, work)

    def _note(self, label: str, done: int, total: int) -> None:
        self.state = f"{label}: {done} of {total}"


class Jobs:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(8, "tool")
        self._overdue: dict[Hashable, _Job] = {}

    async def run(self, kind: Hashable, work: Callable[[], str], relay: Relay) -> str:
        """The work's result. Work that outlasts the call goes on, so that the index and the scores it makes are kept.

        The next call of that kind waits for it and then starts afresh, since files may have changed meanwhile.
        """
        started = time.monotonic()
        if earlier := self._overdue.get(kind):
            await self._wait(kind, earlier, started, relay)
            self._overdue.pop(kind, None)
        job = _Job(self._pool, work)
        await self._wait(kind, job, started, relay)
        return job.future.result()

    async def _wait(self, kind: Hashable, job: _Job, started: float, relay: Relay) -> None:
        finished = asyncio.wrap_future(job.future)
        # Its error is read from the job, or by nobody; asyncio need not log it.
        finished.add_done_callback(asyncio.Future.exception)
        limit = CALL_SECONDS.get()
        while not (await asyncio.wait([finished], timeout=min(PROGRESS_SECONDS, limit)))[0]:
            if (elapsed := time.monotonic() - started) >= limit:
                self._overdue[kind] = job
                raise JevError(f"not ready yet ({job.state}). The work goes on: call again, or use grep meanwhile")
            # Seconds, because progress must rise with every notification and each stage counts from zero.
            await relay(elapsed, None, job.state)
