import pytest
from github.github_server import DESCRIPTION, GitHubServer
from jev_server import JevServer
from support import lacking
from team_server import history, write_log

SAMPLE = {
    "src/config.py": '''
        def read_file(path):
            with open(path) as file:
                return file.read()


        def parse_config(path):
            """Parse the settings."""
            return dict(line.split("=") for line in read_file(path).splitlines())
    ''',
    "src/auth.py": '''
        class Session:
            def expired(self, now):
                """Handle the expiry of a session that has been idle for too long."""
                return now - self.seen > self.lifetime


        def login(user):
            return Session()
    ''',
    "src/store.py": """
        class Store:
            def load(self):
                raise NotImplementedError


        class MemoryCache(Store):
            def load(self):
                return {}
    """,
    "src/main.py": '''
        import sys

        from auth import login
        from config import parse_config


        def connect(timeout):
            """Retry a failed request with backoff."""
            for attempt in range(3):
                # TODO: this blocks the release; wait between attempts.
                login(attempt)


        def parse(arguments):
            return arguments[1:]


        def main():
            parse(sys.argv)
            connect(parse_config("missing.conf")["timeout"])


        main()
    ''',
    "tests/test_retry.py": "".join(f"def test_retry_{number}():\n    retry({number})\n\n\n" for number in range(40)),
    "question.txt": "Where is session expiry handled?",
    "claims.json": """
        {"task": "review", "claims": [{"id": "c1", "text": "`login` is defined in auth.py"}],
         "evidence": [{"id": "e1", "source": "src/auth.py:7", "text": "def login(user):"}]}
    """,
}


class Sample:
    """A small project on a branch, with stand-ins for Jev and GitHub, in which the manual's commands run."""

    def __init__(self, repo, home):
        self.repo, self.home = repo, home
        repo.write(SAMPLE).commit().git("update-ref", "refs/remotes/origin/main", "HEAD")
        auth = repo.path / "src/auth.py"
        auth.write_text(auth.read_text().replace("    return Session()", "    print(user.token)\n    return Session()"))
        repo.git("commit", "-qam", "Log the token")

    def run(self, line):
        """Run a line from the manual, after making what it takes for granted."""
        if "PACK" in line and "-I PACK" not in line:
            line = line.replace("PACK", self.repo.run("jev-search", "retry", "--budget-bytes", 400).out.split()[-1])
        if line.startswith(("jev backup", "jev restore")):
            (data := self.home / ".local/share/jevkit").mkdir(parents=True)
            write_log(data / "decisions.db", history(3, 1))
        if line.startswith("jev restore"):
            self.repo.sh(f'mv "$(jev backup)" {line.split()[-1]}')
        if line.startswith("jev-github") and "--help" not in line:
            return self._with_github(line)
        return self.repo.sh(line, stdin="a-key-for-this-test\n" * line.startswith("jev init --global"))

    def _with_github(self, line):
        if not DESCRIPTION.exists():
            lacking("GitHub's OpenAPI description is not installed: npm ci --prefix tests/github")
        with GitHubServer() as github:
            github.add(1461, "Pool timeout after a cancelled request", "It hangs.", repo="encode/httpx")
            result = self.repo.sh(line, env={"JEVKIT_GITHUB_API_URL": github.url})
            github.shutdown()
        return result


@pytest.fixture
def sample(repo, isolated, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("JEVKIT_ALLOW_REMOTE", "1")
    with JevServer() as jev:
        jev.use(monkeypatch)
        yield Sample(repo, isolated)
