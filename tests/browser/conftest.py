import itertools
import sys
from contextlib import nullcontext

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.chromium import launch
from tests.browser.feed import serve_feed
from tests.browser.relay import relay_to
from tests.browser.screen import virtual_screen
from tests.support.pictures import camera_jpeg, generated_jpeg

# The service outlives each test and remembers verdicts, so every picture is new, at a new path.
SEEDS = itertools.count(7000)


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="package")
def shared_browser(playwright):
    with launch(playwright) as browser:
        yield browser


@pytest.fixture
def browser(shared_browser):
    """A headless browser, with the extension as just installed."""
    yield shared_browser
    shared_browser.reset()


@pytest.fixture
def desktop_browser(playwright):
    """A browser whose right-click menu is the native one, on Linux, where a virtual screen is to be had."""
    with (
        virtual_screen() if sys.platform == "linux" else nullcontext() as screen,
        launch(playwright, screen) as browser,
    ):
        yield browser


@pytest.fixture
def relay(browser, service):
    """Pairs `browser` with the service, through a relay that sees all that the extension sends."""
    with relay_to(service.url) as relay:
        browser.pair(relay.url, service.key)
        yield relay


@pytest.fixture
def open_feed(browser, relay, host):
    """Opens a page of these posts on a site that is switched on."""
    browser.add_site()
    return lambda *posts: browser.open(serve_feed(host, *posts))


def picture_server(host, draw):
    def serve():
        seed = next(SEEDS)
        return host.add(f"/{seed}.jpg", draw(seed))

    return serve


@pytest.fixture
def generated(host):
    """Each call serves a new picture that is `likely`, and gives its URL."""
    return picture_server(host, generated_jpeg)


@pytest.fixture
def camera(host):
    """Each call serves a new picture that is `no_signs`, and gives its URL."""
    return picture_server(host, camera_jpeg)
