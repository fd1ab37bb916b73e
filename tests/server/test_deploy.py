"""What deploy/ says of the server is true. deploy/check holds the files themselves to the real tools."""

import json
import re

from support import PROJECT

from jevkit import __version__
from jevkit.agents.clients import TOKEN_VARIABLE
from jevkit.cli.serve import serve as serve_command
from jevkit.config.store import all_settings
from jevkit.server.dashboard.pages import BUILD_VARIABLE

FILES = {path.name: path.read_text() for path in (PROJECT / "deploy").rglob("*") if path.is_file()}
HEALTH_CHECK, COMMAND = map(json.loads, re.findall(r"CMD (\[.*\])", FILES["Dockerfile"]))


def test_the_version_is_current():
    named = re.findall(r"(?:jevkit:|[vV]ersion: )(\d+\.\d+\.\d+)", "".join(FILES.values()))
    assert set(named) == {__version__}


def test_every_variable_is_a_setting():
    known = {setting.variable for setting in all_settings().values()} | {TOKEN_VARIABLE, BUILD_VARIABLE, "JEVKIT_BIND"}
    assert set(re.findall(r"JEVKIT_[A-Z_]+", "".join(FILES.values()))) - known == set()


def test_the_image_and_the_chart_run_the_same_valid_command():
    in_chart = re.search(r"args: \[(.*)\]", FILES["kubernetes.yaml"])[1].split(", ")
    image, chart = (serve_command.make_context(name, words).params for name, *words in (COMMAND, in_chart))
    assert image == chart and image["http"] and not image["behind_proxy"]


def test_the_health_check_and_the_probes_pass_with_a_token_and_no_key(serve, folder, monkeypatch):
    monkeypatch.setenv(TOKEN_VARIABLE, "a-token-of-some-length")
    server = serve(mcp_port=0)
    for url, status in ((server.url, 0), (server.mcp_url, 1)):
        check = [word.replace("127.0.0.1:8080", url.split("/")[2]) for word in HEALTH_CHECK]
        assert check != HEALTH_CHECK and folder.run(*check).status == status
    assert {server.http.get(path).status_code for path in re.findall(r"path: (\S+)", FILES["kubernetes.yaml"])} == {200}
