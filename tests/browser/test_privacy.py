import base64

from playwright.sync_api import expect

from tests.browser.chromium import launch
from tests.browser.feed import SMALL, append, badges, expect_badges_on, image, panel, post, press, serve_feed
from tests.browser.relay import relay_to
from tests.support.pictures import camera_jpeg

# Runs in the content script's world of the tab at `url`.
FROM_CONTENT_SCRIPT = """async ([url, request]) => {
    const tab = (await chrome.tabs.query({})).find(tab => tab.url === url);
    const [{ result }] = await chrome.scripting.executeScript({
        target: { tabId: tab.id },
        args: [request],
        func: async request => ({
            reply: (await chrome.runtime.sendMessage(request)) ?? null,
            storage: await (async () => chrome.storage.local.get())().catch(() => "denied"),
        }),
    });
    return result;
}"""


def check_by_hand(browser, page, name):
    """A full round trip, by the end of which automatic checks would have been sent too."""
    browser.check_image(image(page, name))
    expect(panel(page)).to_contain_text("Save report")


def test_site_that_is_off_sends_only_what_is_right_clicked(browser, relay, host, generated):
    browser.add_site("localhost")
    first, second = generated(), generated()
    page = browser.open(
        serve_feed(host, post("a", first, SMALL), post("b", second, SMALL), post("c", generated()))
    )
    check_by_hand(browser, page, "a")
    page.keyboard.press("Escape")
    check_by_hand(browser, page, "b")
    assert relay.asked_urls() == {first, second}
    assert {check["priority"] for check in relay.checks()} == {"user"}


def test_requests_hold_no_page_address_or_cookie(browser, relay, service, host, generated):
    browser.add_site()
    url = generated()
    posts = post("a", f"{url}#secret-fragment"), post("placeholder", "#", 'width="200" height="150"')
    address = serve_feed(host, *posts, path="/secret-page")
    # Cookies ignore ports, so this one would go to the relay.
    browser.context.add_cookies([{"name": "session", "value": "secret-cookie", "url": relay.url}])
    page = browser.open(address)
    expect_badges_on(page, "a")
    check_by_hand(browser, page, "a")
    browser.check_image(image(page, "placeholder"))
    expect(panel(page)).to_contain_text("no web address")

    assert relay.asked_urls() == {url}
    assert "secret" not in repr(relay.requests).replace(service.key, "")
    assert not any({"Cookie", "Referer"} & request.headers.keys() for request in relay.requests)


def test_messages_are_not_checked(browser, relay, host, generated):
    browser.add_site()
    public, direct = generated(), generated()
    page = browser.open(
        serve_feed(
            host,
            '<div id="mastodon"></div>',
            post("before", generated(), SMALL),
            path="/conversations",
        )
    )
    check_by_hand(browser, page, "before")
    assert {check["priority"] for check in relay.checks()} == {"user"}
    relay.requests.clear()

    timeline = (
        f'<div class="status-direct">{post("direct", direct, SMALL)}</div>'
        f'<div role="log">{post("chat", generated(), SMALL)}</div>{post("public", public, SMALL)}'
    )
    page.evaluate(
        """html => {
            history.pushState(null, "", "/home");
            document.body.insertAdjacentHTML("beforeend", html);
        }""",
        timeline,
    )
    expect_badges_on(page, "public")
    assert relay.asked_urls() == {public}


def test_each_named_site_knows_its_message_pages(browser):
    messages = [
        "x.com/messages/1-2",
        "mobile.twitter.com/i/chat",
        "www.instagram.com/direct/t/1",
        "www.facebook.com/messages/e2ee/t/1",
        "www.messenger.com/t/1",
        "www.threads.com/messages",
        "www.reddit.com/chat/room/1",
        "bsky.app/messages/1",
        "www.linkedin.com/messaging/thread/1",
    ]
    public = ["x.com/home", "x.com/messagesfan", "www.instagram.com/director", "notx.com/messages"]
    found = browser.options.evaluate(
        """async addresses => {
            const { rulesFor } = await import("/sites/index.js");
            return addresses.filter(address => {
                const { hostname, pathname } = new URL(`https://${address}`);
                return rulesFor(hostname)?.messagePages.test(pathname);
            });
        }""",
        messages + public,
    )
    assert found == messages


def test_content_script_can_neither_read_the_key_nor_pair(browser, relay, service, host):
    page = browser.open(serve_feed(host))
    request = {"name": "pairByKey", "args": [service.url, service.key]}
    assert browser.worker.evaluate(FROM_CONTENT_SCRIPT, [page.url, request]) == {
        "reply": None,
        "storage": "denied",
    }


def test_private_window_gets_no_automatic_checks(playwright, service, host, generated):
    url = generated()
    address = serve_feed(host, post("a", url))
    with launch(playwright) as browser, relay_to(service.url) as relay:
        browser.pair(relay.url, service.key)
        browser.add_site()
        options = browser.allow_in_private_windows()
        options.evaluate("url => chrome.windows.create({ incognito: true, url })", address)
        loaded = (
            "url => chrome.tabs.query({ status: 'complete' }).then(tabs => tabs.some(tab => tab.url === url))"
        )
        browser.wait_until(lambda: options.evaluate(loaded, address))

        request = {"name": "check", "args": [[url], "automatic", 0]}
        answer = options.evaluate(FROM_CONTENT_SCRIPT, [address, request])
        assert answer["reply"]["error"]["code"] == "switched_off"
        assert relay.checks() == []


def test_pages_script_can_press_none_of_our_controls(browser, open_feed, relay, host, generated):
    inline = f"data:image/jpeg;base64,{base64.b64encode(camera_jpeg(1)).decode()}"
    page = open_feed(post("inline", inline, SMALL), post("flagged", generated(), SMALL))
    press_all = """() => {
        const { shadowRoot } = document.querySelector("chromatell-layer");
        for (const control of shadowRoot.querySelectorAll("button")) {
            control.click();
            control.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
        }
    }"""
    badges(page).click()
    press(page, "This is wrong")
    page.evaluate(press_all)
    page.keyboard.press("Escape")
    browser.check_image(image(page, "inline"))
    expect(panel(page)).to_contain_text("Send the image")
    page.evaluate(press_all)
    page.keyboard.press("Escape")
    check_by_hand(browser, page, "flagged")
    assert {request.path for request in relay.requests} == {"/v1/key", "/v1/checks"}

    drawn = page.evaluate("document.querySelector('chromatell-layer').shadowRoot.innerHTML")
    assert relay.url not in drawn


def test_lightbox_and_frame_of_a_chat_are_not_checked(browser, open_feed, relay, host, generated):
    public = generated()
    frame = serve_feed(host, post("framed", generated(), SMALL), path="/frame")
    page = open_feed(
        post("public", public, SMALL),
        f'<div role="log">{post("message", generated(), SMALL)}<iframe src="{frame}"></iframe></div>',
    )
    expect_badges_on(page, "public")
    image(page, "message").click()
    append(page, f'<div role="dialog">{post("enlarged", generated(), SMALL)}</div>')
    check_by_hand(browser, page, "public")
    assert relay.asked_urls() == {public}


def test_access_is_asked_for_site_by_site_and_given_back(browser):
    def granted():
        origins = browser.options.evaluate("chrome.permissions.getAll().then(({ origins }) => origins)")
        return {origin for origin in origins if "one.example" in origin or origin == "*://*/*"}

    browser.allow_site("one.example")
    browser.add_site("one.example")
    browser.wait_until(lambda: granted() == {"*://one.example/*", "*://www.one.example/*"})
    browser.options.get_by_role("button", name="Remove one.example").click()
    browser.wait_until(lambda: granted() == set())
