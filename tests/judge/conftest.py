import pytest
from jev_server import JevServer

SOURCE = {
    "auth/session.py": '''
        def expire_session(session, now):
            """End a session that has been idle for too long."""
            if now - session.seen > session.lifetime:
                session.close()
    ''',
    "auth/login.py": """
        def start_session(user):
            return Session(user)
    """,
    "net/retry.py": """
        def back_off(attempt):
            return min(30, 2**attempt)
    """,
}


def likes_expiry(state, question):
    return 0.93 if "expire_session" in question["instructions"] else 0.04


@pytest.fixture
def server(monkeypatch):
    with JevServer(likes_expiry) as running:
        yield running.use(monkeypatch)


@pytest.fixture
def project(repo):
    return repo.write(SOURCE)


@pytest.fixture
def no_waiting():
    import stamina

    with stamina.set_testing(True, attempts=100, cap=True):
        yield
