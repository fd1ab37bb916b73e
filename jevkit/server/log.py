"""Writing the decision log. One thread does it, and commits together whatever arrived during its last commit."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

from jevkit.config.settings.server import CONTENT_DAYS, KEEP_DAYS
from jevkit.errors import JevError
from jevkit.server.database import open_for_writing

DAY = 86400
# How long a decision waits for a log that is locked or slow, before it is answered anyway.
PATIENCE_SECONDS = 1
# Retention deletes in small steps, so that decisions are logged in between.
ROWS_A_STEP = 2000

logger = logging.getLogger(__name__)


class Entry(NamedTuple):
    """A row of the decisions table."""

    at: float
    caller: str
    tool: str
    outcome: str
    ms: float
    request_bytes: int = 0
    tokens: int = 0
    cost: float = 0
    answer: str | None = None
    confidence: float | None = None
    model: str | None = None
    error: str | None = None
    client_version: str | None = None
    project: str | None = None
    repository: str | None = None
    session_id: str | None = None


class Retention(NamedTuple):
    at: float
    decisions_deleted: int
    contents_deleted: int


# The request and the response, as JSON.
type Content = tuple[str, str]

INSERT = f"INSERT INTO decisions ({', '.join(Entry._fields)}) VALUES ({', '.join('?' * len(Entry._fields))})"


class DecisionLog:
    def __init__(self, path: Path) -> None:
        self.path = path
        # Why the last write failed; None once one has worked.
        self.fault: str | None = None
        self.last_retention: Retention | None = None
        self._thread = ThreadPoolExecutor(1, "decision-log")
        self._database: sqlite3.Connection | None = None
        self._waiting: SimpleQueue[tuple[Entry, Content | None, list[int]]] = SimpleQueue()

    async def open(self) -> None:
        """Create or migrate the file now, and not with the first decision, so that it can be read."""
        await self._in_thread(lambda _database: None)

    async def add(self, entry: Entry, content: Content | None = None) -> int | None:
        """The entry's number once it is committed, or None if the log is failing."""
        receipt: list[int] = []
        self._waiting.put((entry, content, receipt))
        # Whichever flush comes first takes the entry; once this one has run, some flush has.
        await asyncio.wait([asyncio.wrap_future(self._thread.submit(self._flush))], timeout=PATIENCE_SECONDS)
        return receipt[0] if receipt else None

    async def apply_retention(self) -> Retention | None:
        """Delete what is older than the settings allow. None if the log is failing."""
        now = time.time()
        oldest, oldest_content = (now - days * DAY if days else 0 for days in (KEEP_DAYS.get(), CONTENT_DAYS.get()))
        contents = await self._delete_in_steps(
            "DELETE FROM contents WHERE id IN (SELECT id FROM (SELECT id FROM contents ORDER BY id LIMIT :step)"
            " JOIN decisions USING (id) WHERE at < :oldest)",
            oldest_content,
        )
        decisions = await self._delete_in_steps(
            "DELETE FROM decisions WHERE id IN (SELECT id FROM decisions WHERE at < :oldest LIMIT :step)", oldest
        )
        if not await self._in_thread(lambda database: _trim_totals(database, now, oldest)):
            return None
        self.last_retention = Retention(now, decisions, contents)
        return self.last_retention

    def close(self) -> None:
        if self._database:
            self._thread.submit(self._database.close)
        self._thread.shutdown()

    async def _delete_in_steps(self, statement: str, oldest: float) -> int:
        total, limits = 0, {"oldest": oldest, "step": ROWS_A_STEP}
        while deleted := await self._in_thread(lambda database: database.execute(statement, limits).rowcount):
            total += deleted
        return total

    async def _in_thread[T](self, change: Callable[[sqlite3.Connection], T]) -> T | None:
        return await asyncio.wrap_future(self._thread.submit(self._commit, change))

    def _flush(self) -> None:
        if batch := [self._waiting.get() for _ in range(self._waiting.qsize())]:
            numbers = self._commit(lambda database: [_insert(database, entry, content) for entry, content, _ in batch])
            for (_, _, receipt), number in zip(batch, numbers or (), strict=False):
                receipt.append(number)

    def _commit[T](self, change: Callable[[sqlite3.Connection], T]) -> T | None:
        try:
            self._database = self._database or open_for_writing(self.path)
            with self._database:
                result = change(self._database)
        except (sqlite3.Error, OSError, JevError) as error:
            if self.fault != str(error):
                logger.warning("cannot write the decision log: %s", error)
            self.fault = str(error)
            return None
        self.fault = None
        return result


def _insert(database: sqlite3.Connection, entry: Entry, content: Content | None) -> int:
    number = database.execute(INSERT, entry).lastrowid or 0
    if content:
        database.execute("INSERT INTO contents VALUES (?, ?, ?)", (number, *content))
    return number


def _trim_totals(database: sqlite3.Connection, now: float, oldest: float) -> bool:
    for span, kept in database.execute("SELECT span, kept FROM spans").fetchall():
        for table in ("usage", "latency"):
            last_start = max(oldest, now - kept) - span
            database.execute(f"DELETE FROM {table} WHERE span = ? AND start <= ?", (span, last_start))
    database.execute("DELETE FROM kinds WHERE NOT EXISTS (SELECT 1 FROM decisions WHERE id = latest)")
    database.commit()
    # Deleted content would otherwise linger in the journal.
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return True
