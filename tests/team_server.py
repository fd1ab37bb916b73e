"""A real `jev-serve --http` on loopback, and a decision log with a plausible history."""

import json
import math
import os
import random
import re
import sqlite3
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from typing import NamedTuple

import httpx

from jevkit.agents.tools import Judging
from jevkit.decide.questions import DECISIONS
from jevkit.judge.options import RemoteOptions
from jevkit.server.database import open_for_writing
from jevkit.server.listen import http_server, listen
from jevkit.server.log import INSERT, Entry
from jevkit.server.service import Service

ANNOUNCEMENT = re.compile(r"dashboard at (\S+)/ and MCP at (\S+)\n")
MCP_HEADERS = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}


def tool_call(tool="jev_route_task", **arguments):
    params = {"name": tool, "arguments": arguments or {"task": "fix the login"}}
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).encode()


class _Connected:
    def __init__(self, log, announcement):
        self.log = log
        self.url, self.mcp_url = ANNOUNCEMENT.search(announcement).groups()
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        self.http.get("/health/live").raise_for_status()

    def __enter__(self):
        return self

    def call(self, tool="jev_route_task", headers=None, **arguments):
        return self.http.post("/mcp", content=tool_call(tool, **arguments), headers=MCP_HEADERS | (headers or {}))

    def decide(self, *arguments, **more):
        return self.call(*arguments, **more).raise_for_status().json()["result"]["structuredContent"]

    def select(self, query="SELECT * FROM decisions ORDER BY id"):
        return select(self.log, query)


class TeamServer(_Connected):
    """The command, in a process of its own."""

    def __init__(self, log, *options, env=None, cwd=None):
        self._stderr = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            ["jev-serve", "--http", "--port", "0", *map(str, options)],
            env=(os.environ if env is None else env) | {"JEVKIT_LOG_PATH": str(log)},
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stderr=self._stderr,
        )
        while not ANNOUNCEMENT.search(self.stderr):
            assert self.process.poll() is None, self.stderr
            time.sleep(0.05)
        super().__init__(log, self.stderr)

    def __exit__(self, *_):
        self.http.close()
        self.process.terminate()
        self.process.wait(30)
        self._stderr.close()

    @property
    def stderr(self):
        with open(self._stderr.name) as file:
            return file.read()


class LocalTeamServer(_Connected):
    """The same server, on a thread."""

    def __init__(self, log, mcp_port=None, roots=()):
        listening = listen("127.0.0.1", 0, mcp_port, behind_proxy=False)
        self._server = http_server(Service(listening.access, roots, Judging(RemoteOptions()), log))
        self._thread = threading.Thread(target=self._server.run, args=(listening.sockets,), daemon=True)
        self._thread.start()
        super().__init__(log, listening.announcement + "\n")

    def __exit__(self, *_):
        self.http.close()
        self._server.should_exit = True
        self._thread.join(30)


def select(path, query):
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        return [dict(row) for row in database.execute(query)]


def write_log(path, entries):
    with closing(open_for_writing(path)) as database, database:
        database.executescript("PRAGMA cache_size = -400000; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        database.executemany(INSERT, entries)


def history(count, days):
    """Made-up decisions up to now, oldest first: busier by day than by night, with an outage now and then."""
    dice, now = random.Random(8), time.time()
    callers = {"claude": 9, "codex": 6, "cursor": 4, "gemini": 2, "release-bot": 1.5, "opencode": 1}
    answers = {"route": "bug_fix", "complexity": "moderate", "escalate": "no"}
    hours = range(24 * days)
    busy = [1.3 + math.sin((now / 3600 - hour - 8) * math.tau / 24) + dice.random() / 2 for hour in hours]
    moments = sorted(now - 3600 * (hour + dice.random()) for hour in dice.choices(hours, busy, k=count))
    names = dice.choices(list(callers), callers.values(), k=count)
    decisions = dice.choices(list(DECISIONS), (9, 4, 6, 2, 3), k=count)
    for number, (at, caller, decision) in enumerate(zip(moments, names, decisions, strict=True)):
        tool, is_outage = DECISIONS[decision].tool, (now - at) // 3600 % 37 == 7
        if dice.random() < (0.2 if is_outage else 0.004):
            yield Entry(at, caller, tool, "JEV_UNAVAILABLE", 900, error="TypeSafe answered 529: system_overloaded")
            continue
        confidence, tokens = 1 - dice.random() ** 4 * 0.7, 350 + int(400 * dice.random())
        outcome = "follow" if confidence >= 0.8 else "consider" if confidence >= 0.5 else "agent_decides"
        ms = 120 + dice.lognormvariate(4.4 + 0.7 * is_outage, 0.7)
        about = (answers.get(decision), confidence, "jev-1.14.0", None, "2.1.0", "shop", None, f"s{number // 40}")
        yield Entry(at, caller, tool, outcome, ms, 2 * tokens, tokens, tokens * 42e-9, *about)


class Answered(NamedTuple):
    seconds: float
    body: dict


def load(url, body, clients, seconds, headers=MCP_HEADERS, rate=math.inf):
    """What each client was answered, on a connection of its own, until the time was up or the server died.

    They send `rate` requests a second between them, evenly spread, or else as many as they can.
    """
    address, start = httpx.URL(url), time.perf_counter()

    def client(number):
        answers, due = [], start + number / rate
        own = headers | {"X-Jev-Caller": f"client-{number}"}
        connection = HTTPConnection(address.host, address.port, timeout=60)
        with closing(connection), suppress(OSError, HTTPException):
            while max(due, time.perf_counter()) < start + seconds:
                time.sleep(max(0, due - time.perf_counter()))
                sent = time.perf_counter()
                connection.request("POST", address.path, body, own)
                reply = connection.getresponse().read()
                answers.append(Answered(time.perf_counter() - sent, json.loads(reply)))
                due += clients / rate
        return answers

    with ThreadPoolExecutor(clients) as pool:
        return [answer for answers in pool.map(client, range(clients)) for answer in answers]


def logged_ids(answers):
    return sorted(answer.body["result"]["structuredContent"]["id"] for answer in answers)
