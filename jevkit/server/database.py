"""The decision log's file: opening, migrating, backing up and restoring it."""

import os
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from jevkit.config.folders import data_folder, private_folder
from jevkit.config.settings.server import LOG_PATH
from jevkit.errors import JevError

# "JEVD" in the file's header. Its user_version counts the migrations that have run.
APPLICATION_ID = 0x4A455644
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))


def log_path() -> Path:
    return Path(LOG_PATH.get() or Path(private_folder(data_folder()), "decisions.db")).expanduser().resolve()


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Held by a server while it runs, and by a restore, which must not swap the file under one."""
    lock = FileLock(f"{path}.lock", mode=0o600)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise JevError(f"{path} is in use by a server; stop it, or name another log in {LOG_PATH.variable}") from None
    try:
        yield
    finally:
        lock.release()


def open_for_writing(path: Path) -> sqlite3.Connection:
    """Create the log or bring it up to date. Each migration is one transaction."""
    if not path.exists():
        path.touch(0o600)
    database = _connect(path, "rw")
    try:
        version = _version(database, path)
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            stamp = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number};"
            database.executescript(f"BEGIN IMMEDIATE; {script.read_text()} {stamp} COMMIT;")
        # A commit then survives the death of the process, and a power cut loses the last few at worst.
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        database.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;")
    except BaseException:
        database.close()
        raise
    return database


def reading(path: Path) -> closing[sqlite3.Connection]:
    return closing(_connect(path, "ro"))


def size_in_bytes(path: Path) -> int:
    return sum(file.stat().st_size for file in _with_journals(path) if file.exists())


def back_up(path: Path, folder: Path) -> Path:
    """Write a consistent copy of the log into `folder`, whether or not a server is writing to it."""
    if not path.exists():
        raise JevError(f"there is no decision log at {path}; jev-serve --http writes one")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with _checked_copy(path, folder) as copy:
        return copy.rename(_unused(folder / f"decisions-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}", ".db"))


def restore(backup: Path, path: Path) -> Path | None:
    """Put a backup in the log's place. Returns where the old log is kept, if there was one."""
    with sole_writer(path), _checked_copy(backup, path.parent) as copy:
        kept = _unused(Path(f"{path}.before-restore")) if path.exists() else None
        # The old log is moved unread, since it may be damaged, and with the journal that holds its last decisions.
        for file, target in zip(_with_journals(path), _with_journals(kept or path), strict=True):
            if kept and file.exists():
                file.rename(target)
            file.unlink(missing_ok=True)
        copy.rename(path)
    return kept


@contextmanager
def _checked_copy(source: Path, folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=folder, prefix=".jevkit-") as scratch:
        copy = Path(scratch, "copy.db")
        copy.touch(0o600)
        try:
            with reading(source) as original, closing(_connect(copy, "rw")) as database:
                if not _version(original, source):
                    raise JevError(f"{source} is not a decision log")
                original.backup(database)
                database.execute("PRAGMA journal_mode = DELETE")
                verdict = database.execute("PRAGMA integrity_check(1)").fetchone()[0]
        except sqlite3.Error as error:
            raise JevError(f"cannot copy {source}: {error}") from None
        if verdict != "ok":
            raise JevError(f"{source} is damaged: {verdict.splitlines()[-1]}")
        yield copy


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    database = sqlite3.connect(f"{path.resolve().as_uri()}?mode={mode}", uri=True)
    database.row_factory = sqlite3.Row
    return database


def _version(database: sqlite3.Connection, path: Path) -> int:
    application, version, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise JevError(f"{path} is not a decision log")
    if version > len(MIGRATIONS):
        raise JevError(f"{path}: written by a newer jevkit; upgrade to read it")
    return int(version)


def _with_journals(path: Path) -> list[Path]:
    return [Path(f"{path}{suffix}") for suffix in ("", "-wal", "-shm", "-journal")]


def _unused(stem: Path, suffix: str = "") -> Path:
    path, number = f"{stem}{suffix}", 1
    while os.path.lexists(path):
        number += 1
        path = f"{stem}-{number}{suffix}"
    return Path(path)
