"""Real headless Chromium, found on PATH. A test module imports the fixtures `chromium` and `tab`."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

# The headless shell is the same engine without the browser's own windows, and takes less than half the time.
_PROGRAM_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
PROGRAM = next(filter(None, map(shutil.which, _PROGRAM_NAMES)), None)
_OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


class Tab:
    """A Playwright `page`, with what went wrong in it. A request that leaves is recorded, and never sent."""

    def __init__(self, context):
        self.errors, self.outside, self._opened = [], [], set()
        context.route("**/*", self._route)
        context.set_default_timeout(20_000)
        self.page = context.new_page()
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def open(self, place, fragment=""):
        """Opens a file by its path, or an address on loopback. Only that file, or that server, is inside."""
        url = place if isinstance(place, str) else place.resolve().as_uri()
        self._opened.add(_home(url))
        self.page.goto(url + fragment)
        return self.page

    def _route(self, route):
        if _home(route.request.url) in self._opened:
            route.continue_()
        else:
            self.outside.append(route.request.url)
            route.abort()


def _home(url):
    parts = urlsplit(url)
    return parts.scheme, parts.netloc or parts.path


@contextmanager
def launched():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=PROGRAM, args=_OFFLINE)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def chromium():
    """Ends with its module, as Playwright keeps an event loop running that other tests would meet."""
    if not PROGRAM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on PATH")
    with launched() as browser:
        yield browser


@pytest.fixture
def tab(chromium):
    """Fails its test on a console error or an outside request. A test that expects one clears `errors`."""
    with chromium.new_context(viewport={"width": 1280, "height": 900}) as context:
        opened = Tab(context)
        yield opened
    assert (opened.errors, opened.outside) == ([], [])
