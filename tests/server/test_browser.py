"""The dashboard in a real Chromium."""

import shutil
import zipfile

import pytest
from jev_server import KEY
from playwright.sync_api import expect, sync_playwright
from support import lacking
from team_server import history, write_log

from jevkit.config.store import stored_settings

PAGES = ("Overview", "Agents", "Log", "Integrations", "Settings", "System")
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
MARKUP = '<img src=x onerror="alert(1)">\'"></option></select><b>&amp;'

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        lacking("chromium is not on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=OFFLINE) as started:
        yield started


@pytest.fixture
def visit(browser):
    """Open a server's dashboard. The test fails on any console error, CSP error or request to another server."""
    faults, contexts = [], []

    def open_page(server, **options):
        contexts.append(context := browser.new_context(base_url=server.url, **options))
        page = context.new_page()
        page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
        page.goto("/")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def go(page, name):
    page.get_by_role("navigation", name="Pages").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    page.wait_for_load_state()


@pytest.mark.parametrize(("rows", "width"), [(0, 1280), (600, 1280), (600, 390)])
def test_every_page_is_styled_and_fits(serve, visit, log_path, rows, width):
    write_log(log_path, history(rows, days=3))
    page = visit(serve(), viewport={"width": width, "height": 800})
    for name in PAGES:
        go(page, name)
        expect(page.locator("main")).to_have_css("display", "grid")
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        assert page.locator(".empty").count() == (not rows and name in PAGES[:3])


def test_charts_and_the_log(serve, visit, log_path):
    entries = list(history(600, days=3))
    write_log(log_path, entries)
    page = visit(serve())
    page.get_by_role("link", name="7d").click()
    expect(page.locator(".figures dd").first).to_have_text("600")
    expect(page.locator(".chart h2")).to_have_text(["Calls", "Latency", "Errors", "Input tokens", "Cost"])
    (reading := page.locator(".chart .reading").nth(26)).locator("rect").hover()
    expect(reading).to_have_css("opacity", "1")

    go(page, "Log")
    page.get_by_label("Agent").select_option("claude")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("link", name="Clear").wait_for()
    page.get_by_role("link", name="Older").click()
    page.get_by_role("link", name="Newer").wait_for()
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(["claude"] * 50)
    page.locator("tbody a").first.click()
    claude = [number for number, entry in enumerate(entries, 1) if entry.caller == "claude"]
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Decision {claude[-51]}")


def test_markup_stays_text(server, visit, monkeypatch):
    monkeypatch.setenv("JEVKIT_LOG_STORE_CONTENT", "true")
    about = dict.fromkeys(("project", "session_id", "client_version"), MARKUP)
    server.decide(task="</pre><b>", metadata=about, headers={"X-Jev-Caller": MARKUP})
    page = visit(server)
    for path in ("/", "/agents", "/log", "/log/1"):
        page.goto(path)
        assert MARKUP in page.locator("main").inner_text() and page.locator("main img, main b").count() == 0
    page.goto("/agents")
    page.get_by_role("link", name=MARKUP).click()
    expect(page.get_by_label("Agent")).to_have_value(MARKUP)
    expect(page.locator("tbody tr")).to_have_count(1)


def test_setting_a_server_up_from_its_pages(serve, visit, jev, monkeypatch):
    monkeypatch.setenv("JEVKIT_SERVER_TOKEN", token := "a-token-of-some-length")
    monkeypatch.setenv("JEVKIT_LOG_KEEP_DAYS", "12")
    server = serve()
    server.http.headers["Authorization"] = f"Bearer {token}"
    page = visit(server, http_credentials={"username": "me", "password": token})

    def submit(control):
        with page.expect_navigation():
            control.press("Enter")

    go(page, "Settings")
    expect(page.get_by_label("Days to keep decisions")).to_be_disabled()
    expect(page.get_by_text("Locked by JEVKIT_LOG_KEEP_DAYS")).to_be_visible()
    page.get_by_label("Endpoint").fill(jev.url)
    page.get_by_label("API key").fill(KEY)
    submit(page.get_by_label("API key"))
    expect(page.get_by_text(f"••••••••{KEY[-4:]}")).to_be_visible()
    assert KEY not in page.content() and server.decide()["answers"]["route"]["guidance"] == "follow"
    page.get_by_label("Follow from").fill("0.99")
    submit(page.get_by_label("Follow from"))
    assert server.decide()["answers"]["route"]["guidance"] == "consider"
    for wanted in (True, False):
        page.get_by_label("Full storage").set_checked(wanted)
        submit(page.get_by_label("Days to keep content"))
        assert stored_settings()["log.store_content"] is wanted

    go(page, "Integrations")
    page.get_by_role("link", name="Codex CLI").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download for Codex CLI").click()
    assert "JEVKIT_SERVER_TOKEN" in zipfile.ZipFile(download.value.path()).read(".codex/config.toml").decode()
    monkeypatch.setenv("JEVKIT_BUILD", "3f9c2d1 2027-01-05")
    go(page, "System")
    expect(page.locator("footer")).to_contain_text("3f9c2d1 2027-01-05")
    jev.key = "another"
    submit(page.get_by_role("button", name="Send a test decision"))
    expect(page.locator(".pill.degraded")).to_be_visible()
    assert server.select()[-1]["caller"] == "dashboard"
    submit(page.get_by_role("button", name="Run retention now"))
    expect(page.get_by_role("status")).to_contain_text("deleted 0 decisions")
