import pytest
from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.browser.feed import SMALL, badges, post, press


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing(browser, open_feed, generated, camera, scheme):
    browser.choose("Show all verdicts")
    page = open_feed(post("a", generated(), SMALL), post("b", camera(), SMALL))
    expect(badges(page)).to_have_count(2)
    badges(page).filter(has_text="Likely").click()
    press(page, "This is wrong")
    popup = browser.popup_for(page)
    expect(popup.get_by_role("status")).to_contain_text("Paired")
    for view, within in ((page, "chromatell-layer"), (popup, "html"), (browser.options, "html")):
        view.emulate_media(color_scheme=scheme)
        assert violations(view, within) == []


def test_shortcut_steps_through_the_badges(browser, open_feed, generated):
    page = open_feed(post("upper", generated(), SMALL), post("lower", generated(), SMALL))
    expect(badges(page)).to_have_count(2)
    for name in ("upper", "lower", "upper"):
        browser.worker.evaluate(
            """async () => {
                const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
                chrome.commands.onCommand.dispatch("focus-badge", tab);
            }"""
        )
        expect(page.get_by_role("button", name=f"Likely AI: {name}")).to_be_focused()
