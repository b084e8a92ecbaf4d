"""No real site is reached: the browser's requests are answered here, and the worker's by a stand-in host."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import SEEDS
from tests.browser.feed import expect_badges_on, heading, image
from tests.browser.sites import PATTERNS
from tests.support.pictures import camera_jpeg, generated_jpeg


@pytest.fixture
def open_site(browser, relay, host):
    relay.stand_in = host.url

    def open_page(address, html, pictures):
        def answer(route):
            if route.request.is_navigation_request():
                return route.fulfill(body=f"<!doctype html>{html}", content_type="text/html")
            return route.fulfill(body=pictures.get(route.request.url, camera_jpeg(1)))

        for url, picture in pictures.items():
            host.add(f"/{urlsplit(url).netloc}{urlsplit(url).path}", picture)
        browser.context.route(re.compile("^https:"), answer)
        site = urlsplit(address).hostname.removeprefix("www.")
        browser.allow_site(site)
        browser.add_site(site)
        return browser.open(address)

    return open_page


@pytest.mark.parametrize("site", PATTERNS.values(), ids=PATTERNS)
def test_best_copy_of_a_post_is_checked_but_no_profile_photo_or_chat(browser, open_site, relay, site):
    picture = generated_jpeg(next(SEEDS))
    html = (
        f'<img alt="profile" src="{site.profile}" width="120" height="120">'
        + site.post("post", site.shown)
        + site.chat.format(site.post("private", "https://cdn.example/private.jpg?a"))
    )
    page = open_site(site.page, site.frame.format(html), {site.shown: picture, site.best: picture})
    expect_badges_on(page, "post")

    browser.check_image(image(page, "post"))
    expect(heading(page)).to_have_text("Likely AI")
    assert relay.asked_urls() == {site.best}


def test_x_recycles_a_cell(open_site):
    x = PATTERNS["x"]
    photo = "https://pbs.twimg.com/media/Gx-2?format=jpg&name=small"
    pictures = {x.shown: generated_jpeg(next(SEEDS)), photo: camera_jpeg(next(SEEDS))}
    page = open_site(x.page, x.post("cell", x.shown), pictures)
    show = """(image, url) => {
        image.src = url;
        image.previousElementSibling.style.backgroundImage = `url(${url})`;
    }"""
    expect_badges_on(page, "cell")
    image(page, "cell").evaluate(show, photo)
    assert page.locator("chromatell-layer .badge").count() == 0
    image(page, "cell").evaluate(show, x.shown)
    expect_badges_on(page, "cell")
