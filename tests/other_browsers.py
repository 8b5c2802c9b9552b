"""Real Firefox and WebKit, driven by Selenium, since Playwright drives only its own builds of them.

`make test-browsers` asks for them. A browser is skipped if its programs are not on PATH, and nothing is downloaded.
"""

import os
import shutil
from contextlib import contextmanager

import pytest

_SECONDS = 20


class Window:
    """A Selenium `driver`, with the few steps that a review takes."""

    def __init__(self, driver, downloads):
        self.driver = driver
        self.downloads = downloads

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def click(self, selector):
        self.wait_until(lambda: self.find(selector).is_displayed(), selector)
        element = self.find(selector)
        # Selenium would leave it under the verdict's bar, which stays at the foot of the window.
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def type(self, keys):
        """Presses keys wherever the focus is. A line break is Enter."""
        from selenium.webdriver import ActionChains, Keys

        ActionChains(self.driver).send_keys(keys.replace("\n", Keys.ENTER)).perform()

    def download(self, selector):
        """Clicks a button that saves a file, and returns that file."""
        before = set(self.downloads.iterdir())
        self.click(selector)
        return self.wait_until(
            lambda: next((file for file in set(self.downloads.glob("*.jsonl")) - before if file.stat().st_size), None),
            "no file was saved",
        )

    def wait_for_text(self, selector, text):
        self.wait_until(lambda: text in self.find(selector).text, f"{selector} does not say “{text}”")

    def wait_until(self, condition, message):
        from selenium.common import NoSuchElementException, StaleElementReferenceException, TimeoutException
        from selenium.webdriver.support.wait import WebDriverWait

        page_is_changing = (NoSuchElementException, StaleElementReferenceException)
        try:
            return WebDriverWait(self.driver, _SECONDS, 0.1, page_is_changing).until(lambda _: condition())
        except TimeoutException:
            picture = self.downloads / "timeout.png"
            self.driver.save_screenshot(picture)
            pytest.fail(f"{message}. See {picture}. The page says:\n{self.find('body').text}", pytrace=False)


def _find_program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"there is no {names[0]} on PATH")


@contextmanager
def _firefox(webdriver, downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = _find_program("firefox", "firefox-esr")
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    # With no proxy and no look-up of names, its background services reach nobody.
    options.set_preference("network.proxy.type", 0)
    options.set_preference("network.dns.disabled", True)
    with webdriver.Firefox(options, webdriver.FirefoxService(_find_program("geckodriver"))) as driver:
        yield driver


@contextmanager
def _webkit(webdriver, downloads):
    program = _find_program("WebKitWebDriver")
    if not os.environ.get("DISPLAY") and not os.environ.get("WAYLAND_DISPLAY"):
        pytest.skip("WebKitGTK needs a display. Install xvfb-run")
    # Without a configured folder for downloads, it saves them in the home folder.
    environment = os.environ | {"HOME": str(downloads), "XDG_CONFIG_HOME": str(downloads)}
    service = webdriver.WebKitGTKService(program, env=environment)
    with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
        yield driver


@pytest.fixture(scope="module", params=[_firefox, _webkit], ids=["firefox", "webkit"])
def window(request, tmp_path_factory):
    from selenium import webdriver

    downloads = tmp_path_factory.mktemp("downloads")
    with request.param(webdriver, downloads) as driver:
        yield Window(driver, downloads)
