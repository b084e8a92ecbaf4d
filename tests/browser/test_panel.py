import re
from hashlib import sha256
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.browser.dashboard import decide
from tests.browser.feed import SMALL, badges, expect_badges_on, heading, image, panel, post, press
from tests.support.credentials import GENERATED
from tests.support.pictures import camera_jpeg


def test_panel_gives_the_evidence_the_error_rates_and_searches(open_feed, service, generated):
    url = generated()
    [result] = service.check(url)
    page = open_feed(post("a", url))
    badges(page).click()
    expect(panel(page)).to_contain_text(result["evidence"][0]["text"])

    shown = [float(share.strip("%")) for share in panel(page).locator(".figures strong").all_inner_texts()]
    false_alarms, missed = result["error_rates"]["real_flagged"], result["error_rates"]["generated_missed"]
    wrong = 9 * false_alarms / (9 * false_alarms + 1 - missed)
    assert shown == pytest.approx([100 * false_alarms, 100 * missed, 100 * wrong], abs=0.5)

    links = panel(page).get_by_role("link").all()
    assert len(links) == 3
    assert all(link.get_attribute("href").endswith(quote(url, safe="")) for link in links)


def test_saved_report_can_be_cited_and_holds_no_signature(open_feed, service, generated):
    url = generated()
    [result] = service.check(url)
    page = open_feed(post("a", f"{url}?token=secret"))
    badges(page).click()
    with page.expect_download() as saved:
        press(page, "Save report")
    report = saved.value.path().read_text()
    facts = [url, result["sha256"], result["model"], "Likely AI", result["evidence"][0]["text"], "are missed"]
    assert [fact for fact in facts if fact not in report] == []
    assert re.search(r"Time: \d{4}-\d\d-\d\dT", report)
    assert "secret" not in report


def test_credentials_are_shown(open_feed, host, authority):
    page = open_feed(post("a", host.add("/signed.jpg", authority.sign(camera_jpeg(6903), GENERATED))))
    badges(page).click()
    expect(panel(page).get_by_role("definition")).to_contain_text(
        ["Made by AI", "Valid, from a trusted signer", "Example Labs"]
    )


def test_dispute_reaches_a_reviewer_whose_decision_comes_back(browser, open_feed, service, host, generated):
    url = generated()
    page = open_feed(post("a", url))
    digest = sha256(page.request.get(url).body()).hexdigest()
    badges(page).click()
    press(page, "This is wrong")
    page.keyboard.type("I <b>painted</b> this")
    press(page, "Send to reviewers")
    expect(panel(page)).to_contain_text("Sent.")
    with service.moderator() as admin:
        assert "I &lt;b&gt;painted&lt;/b&gt; this" in admin.page(f"/admin/images/{digest}").text

    decide(service, digest, "not_ai")
    page.keyboard.press("Escape")
    browser.check_image(image(page, "a"))
    expect(heading(page)).to_have_text("Cleared by a reviewer")
    expect(panel(page)).to_contain_text("should not be flagged")
    expect_badges_on(page)


def test_blur_lasts_until_a_click_that_the_page_does_not_get(browser, open_feed, generated, camera):
    browser.choose("Blur until clicked")
    page = open_feed(f'<a href="#opened">{post("a", generated(), SMALL)}</a>', post("photo", camera(), SMALL))
    expect(image(page, "a")).to_have_css("filter", re.compile("blur"))
    expect(image(page, "photo")).to_have_css("filter", "none")

    image(page, "a").click()
    expect(image(page, "a")).to_have_css("filter", "none")
    assert "#" not in page.url
    image(page, "a").click()
    assert page.url.endswith("#opened")


def test_hidden_image_keeps_its_place_and_shows_on_request(browser, open_feed, generated):
    browser.choose("Hide")
    page = open_feed(post("a", generated()))
    expect(image(page, "a")).to_have_css("filter", "contrast(0)")
    assert image(page, "a").bounding_box()["height"] == 360
    badges(page).click()
    press(page, "Show image")
    expect(image(page, "a")).to_have_css("filter", "none")


def test_recycled_node_is_unveiled(browser, open_feed, generated, camera):
    browser.choose("Hide")
    page = open_feed(post("slot", generated()))
    expect(image(page, "slot")).to_have_css("filter", "contrast(0)")
    image(page, "slot").evaluate("(image, url) => { image.src = url }", camera())
    expect(image(page, "slot")).to_have_css("filter", "none")


def test_all_verdicts_in_the_chosen_corner(browser, open_feed, camera):
    page = open_feed(post("photo", camera()))
    browser.choose("Show all verdicts")
    browser.choose("Bottom right")
    page.bring_to_front()
    expect(badges(page)).to_have_text("No signs of AI")
    expect(badges(page)).to_have_class(re.compile("from-right"))
    badge, picture = badges(page).bounding_box(), image(page, "photo").bounding_box()
    for start, length in (("x", "width"), ("y", "height")):
        assert picture[start] + picture[length] - badge[start] - badge[length] == pytest.approx(8, abs=1)


def test_badge_leaves_the_pages_own_button_free(open_feed, generated):
    mute = '<button style="position: absolute; left: 4px; top: 36px; width: 60px; height: 40px">Mute</button>'
    page = open_feed(post("a", generated(), after=mute))
    expect_badges_on(page, "a")
    page.get_by_role("button", name="Mute").click(timeout=2000)
    expect(panel(page)).to_have_count(0)
