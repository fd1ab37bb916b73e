import pytest
from support import validate

from jevkit.check.claims import CheckOptions, check_requests
from jevkit.records import Summary

AUTH = """
    import hmac

    TIMEOUT = 30


    def expired(session, now=None):
        age = clock(now) - session.started
        return age > TIMEOUT


    def login(user, password):
        if not hmac.compare_digest(user.hash, password):
            raise Denied("wrong password")
        return start(user)
"""


@pytest.fixture
def project(repo):
    return repo.write({"src/auth.py": AUTH, "README.md": "Call login() first.\n"})


@pytest.fixture
def check(project):
    """The verdict on one claim, a sentence or an assertion. Evidence is a source, or a source and its text."""

    def check(claim, *evidence, **options):
        cited = [
            dict(zip(("source", "text"), [each] if isinstance(each, str) else each, strict=False)) for each in evidence
        ]
        request = {
            "claims": [{"id": "c", "text" if isinstance(claim, str) else "assert": claim}],
            "evidence": [{"id": f"e{number}"} | each for number, each in enumerate(cited, 1)],
        }
        check.summary = Summary()
        [verdict] = check_requests([request], check.summary, str(project.path), CheckOptions(**options))
        validate(verdict)
        return verdict

    return check
