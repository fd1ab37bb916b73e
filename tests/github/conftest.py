import pytest
from github.github_server import DESCRIPTION, GitHubServer
from support import lacking


@pytest.fixture
def server(monkeypatch):
    if not DESCRIPTION.exists():
        lacking("GitHub's OpenAPI description is not installed: npm ci --prefix tests/github")
    with GitHubServer() as server:
        monkeypatch.setenv("JEVKIT_GITHUB_API_URL", server.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.shutdown()
    assert not server.violations
