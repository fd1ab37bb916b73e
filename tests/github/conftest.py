import pytest
from github.github_server import GitHubServer


@pytest.fixture
def server(monkeypatch):
    with GitHubServer() as server:
        monkeypatch.setenv("JEVKIT_GITHUB_API_URL", server.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.shutdown()
    assert not server.violations
