from playwright.sync_api import expect

from tests.browser.dashboard import make_invitation, sign_in
from tests.browser.feed import serve_feed
from tests.browser.relay import relay_to


def problem(browser):
    return browser.options.get_by_role("alert")


def test_invitation_works_once(browser, service):
    link = make_invitation(sign_in(browser, service), service)
    browser.paste_invitation(link)
    browser.confirm_pairing()
    expect(browser.status).to_contain_text("Paired")

    browser.options.get_by_role("button", name="Unpair").click()
    browser.paste_invitation(link)
    browser.confirm_pairing()
    expect(problem(browser)).to_contain_text("invitation")
    expect(browser.status).to_contain_text("Not paired")
    assert browser.options.evaluate("chrome.storage.local.get()") == {"formatVersion": 1, "server": None}


def test_server_hears_nothing_before_the_user_confirms(browser, service):
    with relay_to(service.url) as relay:
        browser.paste_invitation(f"{relay.url}/invite#token")
        expect(browser.options.locator("#invited-by")).to_have_text(relay.url)
        browser.options.get_by_role("button", name="Cancel").click()
        expect(browser.options.get_by_label("Invitation link")).to_be_empty()
        assert relay.requests == []


def test_link_without_a_token_is_explained(browser, service):
    browser.paste_invitation(f"{service.url}/invite")
    expect(problem(browser)).to_contain_text("not an invitation link")


def test_wrong_key_does_not_pair(browser, service):
    browser.enter_key(service.url, "wrong")
    expect(problem(browser)).to_contain_text("refused the key")
    expect(browser.status).to_contain_text("Not paired")


def test_state_tells_a_stopped_server_from_a_refused_key(browser, relay):
    relay.down = True
    browser.options.reload()
    expect(browser.status).to_contain_text("Server unreachable")

    relay.down = False
    server = {"address": relay.url, "key": "revoked", "name": "old"}
    browser.options.evaluate("server => chrome.storage.local.set({ server })", server)
    expect(browser.status).to_contain_text("Key refused")
    expect(browser.options.get_by_label("Invitation link")).to_be_visible()


def test_choice_of_site_survives_the_prompt_closing_the_popup(browser, host):
    popup = browser.popup_for(browser.open(serve_feed(host)))
    # Stands in for the browser's prompt, which Playwright cannot answer.
    popup.evaluate("() => { chrome.permissions.request = () => new Promise(() => close()) }")
    with popup.expect_event("close"):
        popup.get_by_role("switch").click(no_wait_after=True)
    expect(browser.options.get_by_role("listitem")).to_contain_text("127.0.0.1")


def test_sites_are_added_by_address_and_removed(browser):
    options = browser.options
    options.get_by_label("Add a site").fill("http://LOCALHOST:8000/some/page")
    options.keyboard.press("Enter")
    expect(options.get_by_role("listitem").locator("span")).to_have_text(["localhost"])

    options.get_by_role("button", name="Remove localhost").click()
    expect(options.get_by_text("No site is switched on")).to_be_visible()

    options.get_by_label("Add a site").fill("*")
    options.keyboard.press("Enter")
    expect(problem(browser)).to_contain_text("Enter a site's name")


def test_opening_an_invitation_is_all_but_the_yes(browser, service):
    link = make_invitation(sign_in(browser, service), service)
    tab = browser.context.new_page()
    with browser.context.expect_page() as opened:
        tab.goto(link, wait_until="commit")
    opened.value.get_by_role("button", name="Pair", exact=True).click()
    expect(opened.value.get_by_role("status")).to_contain_text("Paired")


def test_remote_invitation_waits_for_the_toolbar_icon(browser, service):
    link = make_invitation(sign_in(browser, service), service)
    browser.allow_site("server.localhost")
    browser.add_site("server.localhost")  # Stands in for the access that a click on the icon gives.
    page = browser.open(link.replace("127.0.0.1", "server.localhost"))
    popup = browser.popup_for(page)
    expect(popup.locator("#invited-by")).to_contain_text("server.localhost")
    expect(popup.get_by_text("not encrypted")).to_be_visible()
    expect(browser.status).to_contain_text("Not paired")
