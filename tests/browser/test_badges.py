from playwright.sync_api import expect

from tests.browser.feed import (
    SMALL,
    append,
    badges,
    expect_badges_on,
    heading,
    image,
    panel,
    post,
    scroll_to,
    serve_feed,
)
from tests.support.credentials import CAPTURED, GENERATED, Authority
from tests.support.pictures import camera_jpeg, generated_jpeg


def set_source(page, name, url):
    image(page, name).evaluate("(image, url) => { image.src = url; return image.decode() }", url)


def test_only_pictures_near_the_screen_are_asked_for(open_feed, relay, generated, camera):
    near, photo, far = generated(), camera(), generated()
    page = open_feed(
        post("icon", generated(), 'width="48"'),
        post("profile", generated(), 'width="150" height="150" style="border-radius: 50%"'),
        post("near", near, SMALL),
        post("photo", photo, SMALL),
        '<div style="height: 3000px"></div>',
        post("far", far),
    )
    expect_badges_on(page, "near")
    assert relay.asked_urls() == {near, photo}

    scroll_to(page, "far")
    expect_badges_on(page, "far")
    assert relay.asked_urls() == {near, photo, far}
    assert {check["priority"] for check in relay.checks()} == {"feed"}


def test_a_declared_badge_names_the_signer_or_says_unverified(open_feed, host, authority):
    files = {
        "trusted": authority.sign(camera_jpeg(6900), GENERATED),
        "stranger": Authority().sign(camera_jpeg(6901), GENERATED),
        "photo": authority.sign(camera_jpeg(6902), CAPTURED),
    }
    page = open_feed(*(post(name, host.add(f"/{name}.jpg", data), SMALL) for name, data in files.items()))
    expect_badges_on(page, "trusted", "stranger")
    assert sorted(badges(page).all_inner_texts()) == [
        "Labelled AI by Example Labs",
        "Unverified AI label",
    ]

    badges(page).filter(has_text="Unverified").click()
    expect(panel(page)).to_contain_text("anyone could have added")


def test_switch_takes_effect_without_reload_or_moving_the_page(browser, relay, host, generated):
    page = browser.open(serve_feed(host, post("first", generated())))
    layout = "[document.documentElement.scrollHeight, document.images[0].getBoundingClientRect().toJSON()]"
    before = page.evaluate(layout)

    browser.set_switch(page, on=True)
    expect_badges_on(page, "first")
    assert page.evaluate(layout) == before

    browser.set_switch(page, on=False)
    expect_badges_on(page)


def test_recycled_node_loses_its_badge_at_once(open_feed, generated, camera):
    first = generated()
    page = open_feed(post("slot", first))
    expect_badges_on(page, "slot")

    set_source(page, "slot", camera())
    assert badges(page).count() == 0

    set_source(page, "slot", first)
    expect_badges_on(page, "slot")


def test_late_answer_does_not_mark_a_recycled_node(browser, open_feed, relay, generated, camera):
    first = generated()
    with relay.holding_answers():
        page = open_feed(post("slot", first, SMALL))
        browser.wait_until(lambda: first in relay.asked_urls())
        set_source(page, "slot", camera())
        append(page, post("moved", first, SMALL))
    expect_badges_on(page, "moved")


def test_badge_follows_its_image_and_hides_under_a_dialog(open_feed, generated):
    page = open_feed(
        '<div id="list" style="height: 500px; overflow: auto; padding-top: 200px">',
        post("a", generated()),
        '<p style="height: 900px"></div>',
    )
    expect_badges_on(page, "a")

    page.evaluate("list.scrollTop = 150")
    expect_badges_on(page, "a")
    page.set_viewport_size({"width": 600, "height": 800})
    expect_badges_on(page, "a")

    append(page, '<div id="lightbox" style="position: fixed; inset: 0; background: #000c"></div>')
    expect_badges_on(page)
    page.evaluate("lightbox.remove()")
    expect_badges_on(page, "a")


def test_badge_works_inside_a_modal_dialog(open_feed, generated):
    page = open_feed(f"<dialog>{post('large', generated())}</dialog>")
    page.evaluate("document.querySelector('dialog').showModal()")
    badges(page).click()
    expect(panel(page)).to_contain_text("Likely AI")

    page.keyboard.press("Escape")
    expect(panel(page)).to_have_count(0)
    expect(image(page, "large")).to_be_visible()


def test_reasons_open_for_the_user_but_not_for_the_page(open_feed, generated):
    page = open_feed(post("covered", generated(), after='<div class="overlay"></div>'))
    badges(page).evaluate("badge => badge.click()")
    assert panel(page).count() == 0

    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(heading(page)).to_have_text("Likely AI")
    expect(panel(page).get_by_role("listitem").first).not_to_be_empty()

    page.keyboard.press("Escape")
    expect(panel(page)).to_have_count(0)
    expect(badges(page)).to_be_focused()


def test_slow_image_is_polled_in_short_waits(browser, relay, host, generated):
    slow = host.add("/slow.jpg", generated_jpeg(6100), delay=2.5)
    page = browser.open(serve_feed(host, post("slow", slow, SMALL), post("quick", generated(), SMALL)))
    browser.set_switch(page, on=True)
    expect_badges_on(page, "quick", "slow")
    assert sum(slow in check["urls"] for check in relay.checks()) > 1


def test_badges_work_under_a_strict_content_security_policy(browser, relay, host, generated):
    policy = "default-src 'none'; img-src *; require-trusted-types-for 'script'"
    html = f'<meta http-equiv="Content-Security-Policy" content="{policy}">{post("a", generated())}'
    browser.add_site()
    page = browser.open(host.add("/strict", html.encode(), content_type="text/html"))
    expect(badges(page)).to_have_css("background-color", "rgb(91, 75, 219)")


def test_badge_never_shows_over_a_fixed_header_and_returns_after_a_fling(open_feed, generated):
    page = open_feed('<p style="height: 400px">', post("a", generated()), '<p style="height: 3000px">')
    expect_badges_on(page, "a")
    fling = """async pixels => {
        const badge = document.querySelector("chromatell-layer").shadowRoot.querySelector(".badge");
        const header = document.querySelector("header").getBoundingClientRect();
        const overHeader = [];
        for (let frame = 0; frame < 14; frame++) {
            scrollBy(0, pixels);
            await new Promise(requestAnimationFrame);
            const { top, height } = badge.getBoundingClientRect();
            if (!badge.hidden && top + height / 2 < header.bottom) overHeader.push(top);
        }
        return overHeader;
    }"""
    assert page.evaluate(fling, 50) == []
    assert page.evaluate(fling, -50) == []
    expect_badges_on(page, "a")
