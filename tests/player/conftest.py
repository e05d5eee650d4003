import shutil

import pytest
from watching import Watcher


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("chromium is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def tab(browser):
    """Each test has its own, since a pointer that the last one left would hover at any moment."""
    with browser.new_context(viewport={"width": 1000, "height": 620}, offline=True) as context:
        yield context.new_page()


@pytest.fixture
def watch(tab, tmp_path):
    """Opens a replay's page. The test fails if that logs anything or asks for another file."""
    path, complaints = tmp_path / "replay.html", []
    listeners = {
        "console": lambda message: complaints.append(message.text),
        "pageerror": lambda error: complaints.append(error.stack),
        "request": lambda request: request.url == path.as_uri() or complaints.append(request.url),
    }

    def open_page(replay):
        replay.save_html(path)
        tab.goto(path.as_uri())
        return Watcher(tab)

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    assert complaints == []
