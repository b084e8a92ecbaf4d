from playwright.sync_api import expect

from tests.browser.feed import SMALL, badges, heading, image, post, serve_feed
from tests.support.pictures import camera_jpeg


def counts(popup):
    return popup.locator(".figures p")


def test_popup_and_icon_count_the_page(browser, open_feed, host, generated, camera):
    once = host.route("/once.jpg", lambda handler: host.routes[f"/{min(host.hits['/once.jpg'], 2)}"](handler))
    host.add("/1", camera_jpeg(1))
    host.add("/2", b"", status=404)
    page = open_feed(post("a", generated(), SMALL), post("b", camera(), SMALL), post("gone", once, SMALL))
    popup = browser.popup_for(page)
    expect(counts(popup)).to_have_text(["2 checked", "1 flagged", "1 failed"])
    expect(popup.get_by_role("status")).to_contain_text("Paired")
    assert browser.icon_of(page) == ["1", "Chromatell: 1 flagged on this page"]


def test_check_this_page_shows_every_verdict_and_leaves_the_site_off(browser, relay, host, generated, camera):
    page = browser.open(serve_feed(host, post("a", generated(), SMALL), post("b", camera(), SMALL)))
    popup = browser.popup_for(page)
    popup.get_by_role("button", name="Check this page").click()
    expect(badges(page)).to_have_count(2)
    assert sorted(badges(page).all_inner_texts()) == ["Likely AI", "No signs of AI"]
    expect(popup.get_by_role("switch")).not_to_be_checked()


def test_check_one_image(browser, relay, host, generated):
    page = browser.open(serve_feed(host, post("a", generated())))
    browser.popup_for(page).get_by_role("button", name="Check one image").click(no_wait_after=True)
    expect(heading(page)).to_have_text("Click the image to check")
    image(page, "a").click()
    expect(heading(page)).to_have_text("Likely AI")
