import asyncio
import json
import sqlite3
import threading
import time
from collections import Counter
from contextlib import closing
from statistics import median

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from team_server import history, load, logged_ids, select, tool_call, write_log

from jevkit.errors import JevError
from jevkit.server import app, database, queries
from jevkit.server.database import back_up, open_for_writing, reading, restore
from jevkit.server.log import DAY, DecisionLog, Entry
from jevkit.server.queries import PERIODS, Filters


def aged(days):
    return Entry(time.time() - days * DAY, f"{days} days ago", "jev_ask", "follow", 100, confidence=1)


def count(path):
    return len(select(path, "SELECT id FROM decisions"))


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_only_metadata_is_stored_until_full_storage_is_on(server, monkeypatch):
    arguments = {"task": "private task", "options": ["private one", "private two"]}
    server.decide("jev_pick_strategy", **arguments)
    assert not any(b"private" in file.read_bytes() for file in server.log.parent.glob("decisions.db*"))
    assert server.log.stat().st_mode & 0o777 == 0o600
    monkeypatch.setenv("JEVKIT_LOG_STORE_CONTENT", "true")
    result = server.decide("jev_pick_strategy", **arguments)
    [content] = server.select("SELECT * FROM contents")
    assert json.loads(content["request"]) == arguments
    assert json.loads(content["response"]) | {"id": content["id"]} == result


def test_kill_9_under_load_loses_no_acknowledged_decision(start, jev, monkeypatch, log_path):
    jev.use(monkeypatch)
    server = start()
    threading.Thread(target=lambda: (eventually(lambda: len(jev.requests) > 200), server.process.kill())).start()
    answers = load(server.mcp_url, tool_call(), clients=20, seconds=90)
    assert server.process.wait() == -9 and len(answers) > 150

    again = start()
    assert again.select("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
    acknowledged, logged = logged_ids(answers), [row["id"] for row in again.select()]
    assert len(set(acknowledged)) == len(answers) and set(acknowledged) <= set(logged)
    assert len(logged) <= len(jev.requests)
    assert again.select(f"SELECT sum(calls) AS calls FROM usage WHERE span = {DAY}") == [{"calls": len(logged)}]
    assert again.decide()["id"] == logged[-1] + 1


def test_retention_deletes_old_decisions_and_older_content(log_path, monkeypatch):
    monkeypatch.setattr("jevkit.server.log.ROWS_A_STEP", 2)

    async def run(log):
        for days in (93, 92, 91, 89, 9, 8, 6):
            await log.add(aged(days), (f"words of day {days}.", "{}"))
        return await log.apply_retention()

    with closing(DecisionLog(log_path)) as log:
        assert asyncio.run(run(log))[1:] == (3, 6)
        on_disk = b"".join(file.read_bytes() for file in log_path.parent.glob("decisions.db*"))
    assert b"words of day 6." in on_disk and b"words of day 8." not in on_disk
    for table in ("decisions", "usage", "kinds"):
        callers = {row["caller"] for row in select(log_path, f"SELECT caller FROM {table}")}
        assert callers == {f"{days} days ago" for days in (89, 9, 8, 6)}


def test_retention_runs_at_start_on_demand_and_regularly(serve, log_path, monkeypatch):
    write_log(log_path, map(aged, (100, 50, 20, 5)))
    with serve() as server:
        eventually(lambda: "Last run" in server.http.get("/system").text)
        assert count(log_path) == 3
        for days, deleted in (("0", 0), ("30", 1)):
            monkeypatch.setenv("JEVKIT_LOG_KEEP_DAYS", days)
            assert server.http.post("/api/system/run-retention").json()["decisions_deleted"] == deleted
    monkeypatch.setattr(app, "RETENTION_SECONDS", 0.05)
    server = serve()
    eventually(lambda: "Last run" in server.http.get("/system").text)
    monkeypatch.setenv("JEVKIT_LOG_KEEP_DAYS", "10")
    eventually(lambda: count(log_path) == 1)


def test_migrations_keep_the_rows_and_are_all_or_nothing(log_path, tmp_path, monkeypatch):
    write_log(log_path, [aged(1)])
    (step := tmp_path / "next.sql").write_text("ALTER TABLE decisions ADD team TEXT; SELECT nonsense;")
    with monkeypatch.context() as newer:
        newer.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, step])
        with pytest.raises(sqlite3.OperationalError):
            open_for_writing(log_path)
        step.write_text("ALTER TABLE decisions ADD team TEXT;")
        open_for_writing(log_path).close()
    assert select(log_path, "SELECT caller, team FROM decisions") == [{"caller": "1 days ago", "team": None}]
    with pytest.raises(JevError, match="newer jevkit"):
        open_for_writing(log_path)


def test_back_up_while_running_and_restore_once_stopped(start, jev, monkeypatch, folder, log_path):
    jev.use(monkeypatch)
    server = start()
    server.decide()
    backup = folder.run("jev", "backup", "a #1?").out.strip()
    server.decide()
    assert "in use by a server" in folder.run("jev", "restore", backup).err
    server.process.kill()
    server.process.wait()

    assert folder.run("jev", "restore", backup).out.endswith(f"kept as {log_path}.before-restore\n")
    assert restore(folder.path / backup, log_path).name == "decisions.db.before-restore-2"
    # The second decision was still in the journal, which has to move with the old log.
    assert (count(log_path), count(f"{log_path}.before-restore")) == (1, 2)
    assert [path.stat().st_mode & 0o777 for path in (log_path, folder.path / backup)] == [0o600] * 2


def foreign_database(_sound):
    with closing(sqlite3.connect(":memory:")) as other:
        other.execute("CREATE TABLE notes (text)")
        return other.serialize()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda sound: b"",
        lambda sound: b"some text",
        lambda sound: sound[: len(sound) // 2],
        lambda sound: sound.replace(b"claude", b"clavde", 1),
        foreign_database,
    ],
)
def test_a_bad_backup_changes_nothing(log_path, tmp_path, spoil):
    write_log(log_path, history(300, days=1))
    backup = back_up(log_path, tmp_path / "backups")
    backup.write_bytes(spoil(backup.read_bytes()))
    before = log_path.read_bytes()
    with pytest.raises(JevError, match=backup.name):
        restore(backup, log_path)
    assert log_path.read_bytes() == before and not list(tmp_path.glob("*before*"))


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    entries = list(history(1500, days=10))
    write_log(path := tmp_path_factory.mktemp("log") / "decisions.db", entries)
    with reading(path) as connection:
        yield connection, entries


@pytest.mark.parametrize("period", [period for key, period in PERIODS.items() if key != "1h"])
def test_running_totals_equal_the_rows(filled, period):
    connection, entries = filled
    usage = queries.usage(connection, period)
    within = [entry for entry in entries if entry.at >= min(usage.by_start)]
    assert usage.shares["caller"] == Counter(entry.caller for entry in within)
    assert {row["caller"]: row["calls"] for row in queries.callers(connection, period)} == usage.shares["caller"]
    failures, tokens = sum(bool(entry.error) for entry in within), sum(entry.tokens for entry in within)
    assert usage.whole[:4] == (len(within), failures, tokens, pytest.approx(sum(entry.cost for entry in within)))
    assert usage.whole.median_ms == pytest.approx(median(entry.ms for entry in within if not entry.error), rel=0.05)


@settings(max_examples=40)
@given(
    st.builds(
        Filters,
        caller=st.sampled_from(["", "claude", "gemini", "' OR 1 --"]),
        tool=st.sampled_from(["", "jev_ask"]),
        outcome=st.sampled_from(["", "follow", "failed"]),
        session=st.sampled_from(["", "", "s30"]),
        period=st.sampled_from(["", "7d"]),
    )
)
def test_paging_visits_each_match_once_in_both_directions(filled, filters):
    connection, entries = filled
    since = PERIODS["7d"].starts()[0] if filters.period else 0
    expected = [
        number
        for number, entry in enumerate(entries, 1)
        if filters.caller in ("", entry.caller)
        and filters.tool in ("", entry.tool)
        and filters.outcome in ("", "failed" if entry.error else entry.outcome)
        and filters.session in ("", entry.session_id)
        and entry.at >= since
    ]
    pages = [queries.log_page(connection, filters)]
    while pages[-1].has_older:
        pages.append(queries.log_page(connection, filters, before=pages[-1].rows[-1]["id"]))
        assert queries.log_page(connection, filters, after=pages[-1].rows[0]["id"]) == pages[-2]
    assert [row["id"] for page in pages for row in page.rows] == expected[::-1]
    assert [page.has_newer for page in pages] == [False] + [True] * (len(pages) - 1)
