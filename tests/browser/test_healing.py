"""Trouble with the server is named, and passes without the user asking again."""

from playwright.sync_api import expect

from tests.browser.chromium import launch
from tests.browser.feed import SMALL, expect_badges_on, heading, image, post, press, serve_feed
from tests.browser.relay import relay_to


def expect_icon(browser, page, *mark_and_title):
    browser.wait_until(lambda: browser.icon_of(page) == list(mark_and_title))


def test_server_down(browser, open_feed, relay, generated):
    relay.down = True
    page = open_feed(post("a", generated()))
    expect_icon(browser, page, "!", "Chromatell: Server unreachable")
    browser.check_image(image(page, "a"))
    expect(heading(page)).to_have_text("Server unreachable")

    relay.down = False
    expect(heading(page)).to_have_text("Likely AI")
    expect_badges_on(page, "a")
    expect_icon(browser, page, "1", "Chromatell: 1 flagged on this page")


def test_key_refused(browser, open_feed, relay, service, generated):
    server = {"address": relay.url, "key": "revoked", "name": "old"}
    browser.options.evaluate("server => chrome.storage.local.set({ server })", server)
    page = open_feed(post("a", generated()))
    expect_icon(browser, page, "!", "Chromatell: Key refused")

    browser.options.reload()
    browser.pair(relay.url, service.key)
    page.bring_to_front()
    expect_badges_on(page, "a")


def test_rate_limit(browser, open_feed, relay, generated):
    relay.retry_after = 3
    page = open_feed(post("a", generated()))
    expect_icon(browser, page, "!", "Chromatell: Rate limit reached")
    relay.retry_after = None
    expect_badges_on(page, "a")
    first, second, *_ = (sent.time for sent in relay.requests if sent.path == "/v1/checks" and sent.body)
    assert second - first >= 3


def test_check_goes_on_once_paired(browser, service, host, camera):
    page = browser.open(serve_feed(host, post("a", camera())))
    browser.check_image(image(page, "a"))
    expect(heading(page)).to_have_text("Not paired")
    press(page, "Open settings")
    browser.wait_until(lambda: browser.options.evaluate("chrome.tabs.getCurrent().then(tab => tab.active)"))
    browser.pair(service.url, service.key)
    page.bring_to_front()
    expect(heading(page)).to_have_text("No signs of AI")


def test_background_worker_stopped_mid_check(playwright, service, host, generated, camera):
    with launch(playwright) as browser, relay_to(service.url) as relay:
        browser.pair(relay.url, service.key)
        browser.add_site()
        with relay.holding_answers():
            page = browser.open(serve_feed(host, post("a", generated(), SMALL), post("b", camera(), SMALL)))
            browser.check_image(image(page, "b"))
            browser.wait_until(lambda: {check["priority"] for check in relay.checks()} == {"feed", "user"})
            relay.requests.clear()
            browser.stop_worker()
            browser.wait_until(relay.checks)
        expect(heading(page)).to_have_text("No signs of AI")
        expect_badges_on(page, "a")
