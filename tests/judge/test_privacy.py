"""What a server that logs everything gets to see."""

import pytest
from jev_server import KEY, JevServer, Response
from support import Repo, json_lines

from jevkit.config.consent import grant_consent
from jevkit.config.credentials import store_credential
from jevkit.errors import JevError
from jevkit.judge import wire
from jevkit.judge.options import RemoteOptions, why_local
from jevkit.judge.providers import find_endpoint
from jevkit.judge.session import Request, ask_jev
from jevkit.records import Summary, fragment

SECRET = "ghp_" + "Zq8" * 12
SCORE = "jev-pack session | jev-score --allow-remote"


def test_nothing_is_sent_without_consent_whatever_the_repository_holds(project, server):
    granting = {".env": "JEVKIT_ALLOW_REMOTE=1", "settings.toml": "allow_remote = true"}
    project.write(granting | {"jevkit/consent.json": json_lines({"format": 1, "consent": {str(project.path): {}}})})
    searched = project.run("jev-search", "session", "--json", env={"XDG_CONFIG_HOME": "."})
    piped = project.sh("jev-walk | jev-chunk | jev-pack session | jev-score")
    assert "no consent" in searched.summary["details"]["why"] and "no consent" in piped.err
    assert project.run("jev-search", "session", "--mode", "jev").status == 2
    [outcome] = ask_jev([Request("code", {"q": wire.noul("?")})], RemoteOptions(), Summary(), project.path)
    assert outcome["q"].reason == "no_consent" and not server.requests


def test_consent_is_for_one_root_and_one_recipient(project, server, tmp_path, monkeypatch):
    grant_consent(str(project.path), server.url)
    assert why_local(RemoteOptions(), project.path / "auth") is None
    assert "no consent" in why_local(RemoteOptions(), Repo(tmp_path / "project-2").path)
    monkeypatch.delenv("TYPESAFE_BASE_URL")
    assert "no consent to send this code to TypeSafe" in why_local(RemoteOptions(), project.path)
    monkeypatch.setenv("JEVKIT_ALLOW_REMOTE", "1")
    assert why_local(RemoteOptions(), project.path) is None


def test_batches_do_not_borrow_the_consent_of_the_folder_they_are_scored_in(project, server, tmp_path):
    grant_consent(str(project.path), server.url)
    packed = Repo(tmp_path / "private").write({"a.py": "session = 1"}).sh("jev-walk | jev-chunk | jev-pack session")
    assert "no consent" in project.run("jev-score", stdin=packed.raw).err and not server.requests


def test_nothing_outside_the_root_and_no_credential_file_is_sent(project, server, tmp_path):
    project.write({"../outside.py": "session = 'OUTSIDE'", ".env": "session=DOTENV"})
    (project.path / "link.py").symlink_to("../outside.py")
    (project.path / "up").symlink_to("..")
    (project.path / "settings.txt").symlink_to(".env")
    texts = dict.fromkeys(("../outside.py", "link.py", "up/outside.py", str(tmp_path / "outside.py")), "OUTSIDE")
    texts |= {".env": "DOTENV", "settings.txt": "DOTENV", "auth/login.py": "INSIDE"}
    records = json_lines(*(fragment(path, 1, 1, f"session {text}") for path, text in texts.items()))
    result = project.sh(SCORE, stdin=records)
    assert "INSIDE" in server.text and "OUTSIDE" not in server.text and "DOTENV" not in server.text + result.out
    assert "no_consent" in result.summary["stops"] and result.summary["excluded"] == {"secret": 2}


@pytest.mark.parametrize(
    "line",
    [
        "jev-search session --mode jev --allow-remote --full-scan",
        f"jev-walk | jev-chunk | {SCORE}",
        f"jev-chunk --from text < keys.py | {SCORE}",
        f"git diff | jev-chunk --from diff | {SCORE}",
        "jev-chunk --diff HEAD | jev-pack --ask 'Is it safe?' | jev-score --allow-remote",
    ],
)
def test_no_planted_secret_is_sent(project, server, line):
    project.write({"keys.py": 'def session():\n    password = "removed-by-the-change"\n'}).commit()
    project.write({"keys.py": f'def session():\n    log_in("{SECRET}")\n', "id_rsa": "IDENTITY"})
    project.sh(line)
    assert 'log_in(\\"[secret]\\")' in server.text
    assert not any(secret in server.text for secret in (SECRET, "removed-by", "IDENTITY", str(project.path), KEY))


def test_a_key_is_neither_redirected_nor_shown(project, server):
    with JevServer() as elsewhere:
        server.fault = lambda _: Response(308, {"detail": KEY}, {"Location": elsewhere.url + "/v1/systemone"})
        result = project.run("jev-search", "session", "--allow-remote", "--json")
    assert server.requests and not elsewhere.requests
    assert "redirects are not followed" in result.err and KEY not in result.out + result.err


def test_a_key_goes_only_to_the_url_that_was_set_beside_it(monkeypatch):
    def chosen(provider=None):
        endpoint = find_endpoint(provider)
        return endpoint.base_url, endpoint.key

    store_credential("typesafe", "stored")
    store_credential("vercel", "stored-for-proxy", "https://proxy.invalid")
    assert chosen() == ("https://api.typesafe.ai", "stored")
    monkeypatch.setenv("TYPESAFE_BASE_URL", "https://other.invalid/v1/")
    assert chosen() == ("https://other.invalid", "")
    monkeypatch.setenv("TYPESAFE_API_KEY", " from-env\n")
    assert chosen() == ("https://other.invalid", "from-env")
    assert chosen("vercel") == ("https://proxy.invalid", "stored-for-proxy")
    monkeypatch.setenv("AI_GATEWAY_API_KEY", "gateway")
    assert chosen("vercel") == ("https://ai-gateway.vercel.sh/typesafe", "gateway")
    monkeypatch.setenv("JEVKIT_BASE_URL", "https://mine.invalid/v1/systemone")
    assert chosen() == ("https://mine.invalid", "")


@pytest.mark.parametrize(
    ("name", "value"),
    [("TYPESAFE_API_KEY", "hidden\nX-Header: 1"), ("TYPESAFE_BASE_URL", "https://u:hidden@a.invalid")],
)
def test_a_malformed_key_or_url_is_refused_without_quoting_it(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(JevError) as caught:
        find_endpoint()
    assert "hidden" not in str(caught.value)
