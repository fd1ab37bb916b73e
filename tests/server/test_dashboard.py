import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jevkit.agents.clients import CLIENTS
from jevkit.config.store import stored_settings
from jevkit.server.dashboard import formats
from jevkit.server.dashboard.charts import chart


def unzipped(response):
    archive = zipfile.ZipFile(io.BytesIO(response.raise_for_status().content))
    return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize("client", CLIENTS)
def test_a_zip_holds_what_its_own_setup_command_writes(server, repo, client):
    files = unzipped(server.http.get(f"/integrations/{client}.zip"))
    command = files.pop("JEVKIT-SETUP.md").split("`")[1]
    assert repo.sh(command).status == 0
    assert files == {name: (repo.path / name).read_text() for name in files}
    assert server.mcp_url in files[CLIENTS[client].config.default]


def test_clients_get_the_browsed_address_until_a_public_one_is_saved(server):
    proxied = server.http.get("/integrations", headers={"Host": "localhost", "X-Forwarded-Proto": "https"})
    assert "--url https://localhost/mcp" in proxied.text
    server.http.post("/settings", data={"section": "Address", "server.public_url": "https://jev.example/mcp"})
    config = json.loads(unzipped(server.http.get("/integrations/claude.zip"))[".mcp.json"])
    assert config["mcpServers"]["jevkit-team"]["url"] == "https://jev.example/mcp"


@pytest.mark.parametrize(
    ("section", "form", "words"),
    [
        ("Guidance", {"decide.follow_from": "0.9", "decide.yes_from": "0.1"}, "decide.no_up_to"),
        ("Guidance", {"decide.follow_from": "nan"}, "Follow from must be a number"),
        ("Privacy", {"log.keep_days": "-1"}, "must be a whole number"),
        ("Provider", {"remote.provider": "acme"}, "must be one of"),
        ("Provider", {"decide.timeout_seconds": "0"}, "more than 0"),
        ("Address", {"server.public_url": "https://a/mcp; echo"}, "must look like"),
        ("Limits", {"limits.files": "1"}, "no section"),
    ],
)
def test_bad_settings_are_not_saved(server, section, form, words):
    response = server.http.post("/settings", data={"section": section} | form)
    assert response.status_code == 400 and words in response.text and stored_settings() == {}


def test_only_what_changed_and_is_unlocked_is_saved(server, monkeypatch):
    monkeypatch.setenv("JEVKIT_LOG_STORE_CONTENT", "false")
    form = {"log.store_content": "true", "log.keep_days": "30", "log.content_days": "7", "limits.files": "1"}
    server.http.post("/settings", data={"section": "Privacy"} | form)
    assert stored_settings() == {"log.keep_days": 30}


def test_diagnostics_say_how_it_went_and_not_what_was_asked(server, monkeypatch):
    monkeypatch.setenv("JEVKIT_LOG_STORE_CONTENT", "true")
    server.decide(task="private words", metadata={"caller": "private name", "repository": "private/repo"})
    files = unzipped(server.http.get("/api/system/diagnostics"))
    assert "private" not in str(files)
    documents = {name: json.loads(text) for name, text in files.items()}
    assert documents["settings.json"]["log.store_content"] and documents["system.json"]["log"]["decisions"] == 1
    assert documents["latest-decisions.json"][0]["outcome"] == "follow"


def test_odd_addresses(server):
    odd = ("/?period=x", "/log?before=" + "9" * 30, "/log?after=²&caller=%ff%00&period=2", "/agents?period=")
    assert {server.http.get(path).status_code for path in odd} == {200}
    missing = ("/log/1", "/log/" + "9" * 30, "/integrations/x", "/integrations/x.zip", "/static/x")
    assert {server.http.get(path).status_code for path in missing} == {404}


@given(st.lists(st.tuples(*[st.floats(0, 1e12)] * 2), min_size=1, max_size=9), st.sampled_from([2, 1e-5]))
def test_stacked_bars_fit_their_plot_and_fill_much_of_it(steps, least):
    series = dict(zip("ab", zip(*steps, strict=True), strict=True))
    heights = chart("", "bars", series, ["t"] * len(steps), str, least).heights
    tallest = max(map(sum, zip(*heights.values(), strict=True)))
    assert tallest <= 100.02 and (tallest >= 49.9 or max(map(sum, steps)) < least)


def test_formats():
    assert [*map(formats.short, (0, 9999, 12_345, 999_700, 2e9))] == ["0", "9,999", "12.3k", "1M", "2B"]
    assert [*map(formats.money, (0, 0.0000197, 0.043, 1200))] == ["$0", "$0.00002", "$0.043", "$1,200.00"]
    assert [*map(formats.duration, (0, 2.54, 207.3, 999.7, 5250))] == ["0 ms", "2.5 ms", "207 ms", "1 s", "5.25 s"]
