"""Fixtures that open a page in Chromium. A test module imports `browser` and `show`."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

PHONE, DESKTOP = 360, 1280


@pytest.fixture(scope="module")
def browser(missing):
    if not (chromium := shutil.which("chromium")):
        missing("Chromium is absent. Install Debian's package chromium.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    """Open HTML, at a phone's width by default. It must fit, ask for nothing and log nothing."""
    page, events, file = browser.new_page(), [], tmp_path / "page.html"
    for event in "console", "pageerror", "dialog":
        page.on(event, lambda found: events.append(found))
    page.on("request", lambda request: request.url == file.as_uri() or events.append(request))

    def show(html, width=PHONE, scheme="light"):
        file.write_text(html, encoding="utf-8-sig")
        page.set_viewport_size({"width": width, "height": 740})
        page.emulate_media(color_scheme=scheme)
        page.goto(file.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        return page

    yield show
    page.close()
    assert events == []
