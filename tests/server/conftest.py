from contextlib import ExitStack

import pytest
from jev_server import JevServer
from team_server import LocalTeamServer, TeamServer


@pytest.fixture
def jev():
    with JevServer() as server:
        yield server


@pytest.fixture
def log_path(tmp_path, monkeypatch):
    monkeypatch.setenv("JEVKIT_LOG_PATH", str(path := tmp_path / "decisions.db"))
    return path


@pytest.fixture
def start(log_path):
    """Start a real server, which is stopped after the test."""
    with ExitStack() as stack:
        yield lambda *options, **more: stack.enter_context(TeamServer(log_path, *options, **more))


@pytest.fixture
def serve(log_path):
    """Start the application in this process, which is much quicker. It reads this process's environment."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(LocalTeamServer(log_path, **options))


@pytest.fixture
def server(serve, jev, monkeypatch):
    jev.use(monkeypatch)
    return serve()
