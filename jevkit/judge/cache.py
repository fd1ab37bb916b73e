"""Answers that were paid for, by a hash of what was asked. It holds no source, question or key."""

import hashlib
import json
import os
import sqlite3
import threading
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import batched

from jevkit.config.folders import cache_folder, private_folder
from jevkit.config.settings.judge import CACHE_ENABLED, MOVING_SECONDS, PINNED_SECONDS
from jevkit.judge.providers import Endpoint
from jevkit.judge.wire import Answer, Question, encode, to_bytes

FOLDER = "scores"
_FILE = "scores-1.sqlite"
_SCHEMA = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS answers (
        asked BLOB, judge BLOB, saved REAL, expires REAL, answer TEXT, PRIMARY KEY (asked, judge)
    ) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS by_expiry ON answers (expires);
"""


def digest(value: object) -> bytes:
    """Collision-resistant, so that new code cannot be made to borrow the answer that other code got."""
    return hashlib.sha256(to_bytes(value)).digest()[:16]


def question_keys(state: object, questions: Mapping[str, Question]) -> dict[str, bytes]:
    """What identifies each answer, however the questions were packed."""
    context = digest(state).hex()
    return {name: digest([context, question]) for name, question in questions.items()}


def lifetime(endpoint: Endpoint) -> int:
    """The seconds for which this model's answers are reused."""
    if not CACHE_ENABLED.get():
        return 0
    return PINNED_SECONDS.get() if endpoint.is_pinned else min(MOVING_SECONDS.get(), MOVING_SECONDS.default)


class ScoreCache:
    """Shared by threads and processes. A cache that cannot be used is an empty one, and `trouble` says why."""

    def __init__(self, endpoint: Endpoint, seconds: int) -> None:
        self.trouble: str | None = None
        self._judge = digest([endpoint.url, endpoint.model])[:8]
        self._seconds = seconds
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None
        if seconds:
            with self._guarded():
                self._database = _open()

    def get(self, keys: Collection[bytes]) -> dict[bytes, Answer]:
        found: dict[bytes, Answer] = {}
        now = time.time()
        with self._guarded():
            for some in batched(keys, 500, strict=False) if self._database else ():
                assert self._database
                rows = self._database.execute(
                    f"SELECT asked, answer FROM answers WHERE asked IN ({','.join('?' * len(some))})"
                    " AND judge = ? AND saved BETWEEN ? AND ?",
                    (*some, self._judge, now - self._seconds, now),
                )
                found |= {key: json.loads(answer) for key, answer in rows}
        return found

    def put(self, answers: Mapping[bytes, Answer]) -> None:
        now = time.time()
        rows = [(key, self._judge, now, now + self._seconds, encode(answer)) for key, answer in answers.items()]
        with self._guarded():
            if self._database:
                with self._database:
                    self._database.execute("DELETE FROM answers WHERE expires < ?", (now,))
                    self._database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?)", rows)

    def close(self) -> None:
        with self._lock:
            if self._database:
                self._database.close()
                self._database = None

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError, ValueError) as error:
                self.trouble = f"the score cache cannot be used ({error})"
                # A busy or full database is an OperationalError; these mean damage, so the next run starts afresh.
                if type(error) is sqlite3.DatabaseError or isinstance(error, ValueError):
                    for ending in ("", "-wal", "-shm"):
                        with suppress(OSError):
                            os.remove(_path() + ending)


def _path() -> str:
    return os.path.join(cache_folder(), FOLDER, _FILE)


def _open() -> sqlite3.Connection:
    private_folder(cache_folder(), FOLDER)
    if not os.path.exists(_path()):
        from filelock import FileLock

        # SQLite does not wait for its turn when several workers switch a new file to WAL at once.
        with FileLock(_path() + ".lock", mode=0o600):
            if not os.path.exists(_path()):
                os.close(os.open(draft := _path() + ".new", os.O_CREAT | os.O_TRUNC, 0o600))
                sqlite3.connect(draft).executescript(_SCHEMA).connection.close()
                os.replace(draft, _path())
    database = sqlite3.connect(_path(), check_same_thread=False)
    database.executescript(_SCHEMA)
    return database


def count_answers() -> int:
    """How many answers are kept and have not expired."""
    with suppress(sqlite3.Error):
        if os.path.exists(_path()):
            database = sqlite3.connect(_path())
            [(count,)] = database.execute("SELECT count(*) FROM answers WHERE expires >= ?", (time.time(),))
            database.close()
            return int(count)
    return 0
