import sys

import pytest
from playwright.sync_api import expect

from tests.browser.feed import heading, image, panel, post, serve_feed

OVERLAY = '<a class="overlay" href="/elsewhere"></a>'


def test_shows_progress_then_the_verdict_on_the_image(browser, relay, host, generated):
    url = generated()
    page = browser.open(serve_feed(host, post("a", url)))
    with relay.holding_answers():
        browser.check_image(image(page, "a"))
        expect(heading(page)).to_have_text("Checking this image…")
    expect(heading(page)).to_have_text("Likely AI")

    card, picture = panel(page).bounding_box(), image(page, "a").bounding_box()
    assert picture["x"] < card["x"] < picture["x"] + picture["width"]
    assert page.locator("chromatell-layer .ring").bounding_box() == pytest.approx(picture, abs=1)
    assert {check["priority"] for check in relay.checks()} == {"user"}


def test_finds_the_image_under_an_overlay(browser, relay, host, generated, camera):
    posts = post("a", generated(), 'width="400"', OVERLAY), post("b", camera(), 'width="400"', OVERLAY)
    url = serve_feed(host, *posts)
    page = browser.open(url)

    # The first menu opens before the extension is in the page, so it has to ask.
    browser.check_image(image(page, "b"))
    expect(heading(page)).to_have_text("Click the image to check")
    image(page, "b").click(force=True)
    expect(heading(page)).to_have_text("No signs of AI")
    assert page.url == url

    browser.check_image(image(page, "a"))
    expect(heading(page)).to_have_text("Likely AI")


def test_checks_an_image_opened_in_its_own_tab(browser, relay, generated):
    page = browser.open(generated())
    browser.check_image(page.locator("img"))
    expect(heading(page)).to_have_text("Likely AI")


def test_native_menu_reaches_a_site_without_access(desktop_browser, service, host, generated):
    # Chromium resolves this name to loopback. Only the native menu can grant access to it.
    site = "feed.localhost" if sys.platform == "linux" else "localhost"
    desktop_browser.pair(service.url, service.key)
    page = desktop_browser.open(serve_feed(host, post("a", generated())).replace("127.0.0.1", site))
    desktop_browser.check_image(image(page, "a"))
    expect(heading(page)).to_have_text("Likely AI")


def test_shows_the_servers_cause_of_failure(browser, relay, service, host):
    url = host.add("/not-an-image.jpg", b"<html>Sign in first</html>", content_type="text/html")
    page = browser.open(serve_feed(host, post("a", url, 'width="300" height="200"')))
    answer = page.request.post(
        f"{service.url}/v1/checks",
        headers={"Authorization": f"Bearer {service.key}"},
        data={"urls": [url], "wait": 15},
    )
    browser.check_image(image(page, "a"))
    expect(heading(page)).to_have_text("Couldn't check")
    expect(panel(page)).to_contain_text(answer.json()["results"][0]["error"]["message"])
