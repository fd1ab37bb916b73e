"""A command behaves the same through the resident process, which serves only callers like itself."""

import os
import shutil
import signal
import subprocess
import sys
import time
import uuid
from pathlib import Path

import psutil
import pytest

import jevkit

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the resident process")

SOURCE = {"src/auth.py": "def session_expired(session):\n    return session.age > LIMIT\n"}


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


class Resident:
    """A variable that is read at start-up gives each test a resident process of its own."""

    def __init__(self, repo):
        self.repo, self.tag = repo, uuid.uuid4().hex

    def processes(self):
        return [
            process
            for process in psutil.process_iter(["cmdline", "environ"])
            if "jevkit.cli.resident.server" in (process.info["cmdline"] or ())
            and (process.info["environ"] or {}).get("JEVKIT_RESIDENT_TAG") == self.tag
        ]

    def start(self):
        self.repo.run("jev-search", "--version")
        eventually(lambda: len(self.processes()) == 2)
        return self

    def waiting_filter(self, *before):
        """A jev-chunk that waits for input, and the process that really reads it."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        caller = subprocess.Popen([*before, "jev-chunk"], cwd=self.repo.path, **pipes)
        pipe = os.readlink(f"/proc/self/fd/{caller.stdin.fileno()}")

        def reader():
            for process in (psutil.Process(caller.pid), *self.processes()):
                folder = Path(f"/proc/{process.pid}")
                if os.readlink(folder / "fd/0") == pipe and "pipe" in (folder / "wchan").read_text():
                    return process
            return None

        return caller, eventually(reader)


@pytest.fixture
def resident(repo, monkeypatch):
    if "NoNewPrivs:\t0" not in Path("/proc/self/status").read_text():
        pytest.skip("in a sandbox every command runs on its own")
    own = Resident(repo.write(SOURCE))
    monkeypatch.setenv("JEVKIT_RESIDENT_TAG", own.tag)
    monkeypatch.delenv("JEVKIT_RESIDENT_IDLE_SECONDS")
    yield own
    for process in own.processes():
        process.kill()


def test_output_errors_and_exit_codes_are_those_of_a_direct_run(resident):
    repo = resident.start().repo
    lines = [
        "jev-search 'session expired'",
        "cd src && jev-search session --json",
        "jev-search zebra",
        "jev-search session missing.txt",
        "JEVKIT_LIMITS_FILES=0 jev-search session",
        "echo session | jev-search --query-file - -l",
        "bash -c 'jev-search --query-file <(echo session) -l'",
        "bash -c 'JEVKIT_CONFIG=<(echo) jev-search session -l'",
        "jev-walk | jev-chunk | jev-rank session | jev-pack | jev-score | jev-render",
        "jev-graph who-calls session_expired",
        "echo '{' | jev-check",
        "jev-walk | true",
        "jev-walk >&-",
    ]
    served = [repo.sh(line) for line in lines]
    assert served == [repo.sh(line, env={"JEVKIT_RESIDENT_IDLE_SECONDS": "0"}) for line in lines]
    assert [result.status for result in served[:5]] == [0, 0, 1, 2, 2]


def test_it_keeps_no_key_and_no_folder_of_the_command_that_started_it(resident, monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", "secret")
    for process in resident.start().processes():
        assert "TYPESAFE_API_KEY" not in process.environ()
        assert process.cwd() == "/"


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9), (signal.SIGTERM, -15)])
def test_a_signal_to_the_command_ends_its_worker(resident, number, status):
    caller, worker = resident.start().waiting_filter()
    with caller:
        assert worker.pid != caller.pid
        caller.send_signal(number)
        assert caller.wait(60) == status
        eventually(lambda: not worker.is_running())


def test_a_killed_worker_is_an_error(resident):
    caller, worker = resident.start().waiting_filter()
    worker.kill()
    assert b"jev-chunk: killed" in caller.communicate()[1]
    assert caller.returncode == 2


@pytest.mark.parametrize("wrapper", [("nice",), ("prlimit", "--nofile=99"), ("setpriv", "--no-new-privs")])
def test_a_command_under_other_bounds_does_its_own_work(resident, wrapper):
    caller, reader = resident.start().waiting_filter(*wrapper)
    caller.communicate()
    assert reader.pid == caller.pid


def test_a_confined_caller_that_knows_the_address_is_refused(resident):
    name = resident.start().processes()[0].cmdline()[4]
    script = (
        "import socket; from jevkit.cli.resident.client import _request\n"
        f"caller = socket.socket(socket.AF_UNIX); caller.connect('\\0{name}')\n"
        "try: print(bool(_request(caller, 'walk')))\n"
        "except ConnectionError: print(False)"
    )
    assert resident.repo.run("setpriv", "--no-new-privs", sys.executable, "-c", script).out == "False\n"
    assert "True" in resident.repo.run(sys.executable, "-c", script).out


def test_late_traffic_on_the_connection_does_not_end_a_worker(resident):
    name = resident.start().processes()[0].cmdline()[4]
    script = (
        "import os, socket; from jevkit.cli.resident.client import _request\n"
        f"caller = socket.socket(socket.AF_UNIX); caller.connect('\\0{name}')\n"
        "source, sink = os.pipe(); os.dup2(source, 0); _request(caller, 'render')\n"
        "caller.send(b'x'); os.close(sink); print(caller.recv(1))"
    )
    assert resident.repo.run(sys.executable, "-c", script).out.endswith("b'\\x02'\n")


def test_new_code_is_used_at_once(resident, tmp_path, monkeypatch):
    shutil.copytree(jevkit.__path__[0], copy := tmp_path / "site" / "jevkit")
    monkeypatch.setenv("PYTHONPATH", str(copy.parent))
    resident.start()
    (copy / "__init__.py").write_text('__version__ = "99.0.0.0"\n')
    assert resident.repo.run("jev-search", "--version").out == "jevkit 99.0.0.0\n"


def test_it_ends_when_idle(resident, monkeypatch):
    monkeypatch.setenv("JEVKIT_RESIDENT_IDLE_SECONDS", "2")
    resident.start()
    eventually(lambda: not resident.processes())


def test_the_setting_ends_one_that_is_running_and_starts_no_other(resident, isolated):
    resident.start()
    (settings := isolated / ".config/jevkit").mkdir(parents=True)
    (settings / "settings.toml").write_text("[resident]\nidle_seconds = 0\n")
    eventually(lambda: resident.repo.run("jev-search", "session").status == 0 and not resident.processes())
    resident.repo.run("jev-search", "session")
    assert not resident.processes()
