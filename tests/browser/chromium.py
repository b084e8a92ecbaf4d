"""Chromium with the unpacked extension, and what a user does with it."""

import time
from contextlib import contextmanager

from playwright.sync_api import expect

from chromatell_lab.rig.browser import chromium

WINDOW = {"width": 1100, "height": 800}
PATIENCE_MS = 20_000


@contextmanager
def launch(playwright, screen=None, **options):
    """Yield a `Browser` with a new profile: headless, or headed on a `Screen`."""
    expect.set_options(timeout=PATIENCE_MS)
    flags = []
    if screen:
        size = "--window-size={width},{height}".format(**WINDOW)
        flags = ["--ozone-platform=x11", "--window-position=0,0", size]
        options = {"headless": False, "no_viewport": True, "env": screen.environment, **options}
    else:
        options = {"viewport": WINDOW, **options}
    with chromium(playwright, flags, **options) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield Browser(context, screen)


class Browser:
    def __init__(self, context, screen):
        self.context = context
        self.screen = screen
        self.worker = (context.service_workers or [context.wait_for_event("serviceworker")])[0]
        self.origin = self.worker.url.removesuffix("/background/main.js")
        self.id = self.origin.removeprefix("chrome-extension://")
        self.options = self._options_opened_on_install()

    def _options_opened_on_install(self):
        def opened():
            return next((page for page in self.context.pages if page.url.endswith("/options.html")), None)

        self.wait_until(opened)
        return opened()

    def wait_until(self, condition):
        """Poll for something outside any page, while Playwright goes on receiving events."""
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not condition():
            assert time.monotonic() < deadline, "the condition was never met"
            self.context.pages[0].wait_for_timeout(25)

    def open(self, url):
        page = self.context.new_page()
        page.goto(url)
        return page

    def reset(self):
        """Back to a fresh install, which is quicker than another launch."""
        for page in self.context.pages:
            if page != self.options:
                page.close()
        self.context.clear_cookies()
        self.context.unroute_all(behavior="ignoreErrors")
        self.options.evaluate("Promise.all([chrome.storage.local.clear(), chrome.storage.session.clear()])")
        self.options.reload()

    def allow_in_private_windows(self):
        """Restarts the extension, which closes its pages, so this gives a new options page."""
        page = self.open("chrome://extensions")
        with self.context.expect_event("serviceworker"):
            page.evaluate(
                """async extensionId => {
                    const api = chrome.developerPrivate;
                    await api.updateProfileConfiguration({ inDeveloperMode: true });
                    await api.updateExtensionConfiguration({ extensionId, incognitoAccess: true });
                }""",
                self.id,
            )
        return self.open(f"{self.origin}/pages/options.html")

    def allow_site(self, site):
        """Grant access on the browser's own settings page, as Playwright cannot answer its prompt."""
        page = self.open("chrome://extensions")
        for host in (site, f"www.{site}"):
            page.evaluate(
                "args => chrome.developerPrivate.addHostPermission(...args)", [self.id, f"*://{host}/*"]
            )
        page.close()

    def stop_worker(self):
        session = self.context.new_cdp_session(self.options)
        session.send("ServiceWorker.enable")
        session.send("ServiceWorker.stopAllWorkers")

    def choose(self, label):
        """Pick one of the settings under "Badges"."""
        self.options.get_by_label(label).check()

    def icon_of(self, page):
        """The mark on the toolbar icon, and its tooltip."""
        page.bring_to_front()
        return self.options.evaluate(
            """async () => {
                const [{ id: tabId }] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
                return [await chrome.action.getBadgeText({ tabId }), await chrome.action.getTitle({ tabId })];
            }"""
        )

    @property
    def status(self):
        return self.options.get_by_role("status")

    def paste_invitation(self, link):
        self.options.bring_to_front()
        self.options.get_by_label("Invitation link").fill(link)
        self.options.get_by_role("button", name="Continue").click()

    def confirm_pairing(self):
        self.options.get_by_role("button", name="Pair", exact=True).click()

    def enter_key(self, address, key):
        self.options.bring_to_front()
        self.options.get_by_text("Use a server address and API key instead").click()
        self.options.get_by_label("Server address").fill(address)
        self.options.get_by_label("API key").fill(key)
        self.options.get_by_role("button", name="Connect").click()

    def pair(self, address, key):
        self.enter_key(address, key)
        expect(self.status).to_contain_text("Paired")

    def add_site(self, site="127.0.0.1"):
        self.options.bring_to_front()
        self.options.get_by_label("Add a site").fill(site)
        self.options.get_by_role("button", name="Switch on").click()
        expect(self.options.get_by_role("listitem").filter(has_text=site)).to_be_visible()

    def popup_for(self, page):
        """The toolbar popup, loaded in a tab behind `page` because Playwright cannot reach the real one."""
        popup = self.context.new_page()
        page.bring_to_front()
        popup.goto(f"{self.origin}/pages/popup.html")
        return popup

    def set_switch(self, page, on):
        self.popup_for(page).get_by_role("switch").first.set_checked(on)

    def check_image(self, image):
        """Right-click an image and choose "Check image": natively on a screen, else by its event."""
        image.page.bring_to_front()
        image.scroll_into_view_if_needed()
        if self.screen:
            before = self.screen.windows()
            self.screen.click(image, button=3)
            self.wait_until(lambda: self.screen.windows() - before)
            self.screen.choose_extension_item()
            return
        image.click(button="right", force=True)
        click = image.evaluate(
            """image => {
                const { x, y, width, height } = image.getBoundingClientRect();
                const top = image.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
                return top.localName === "img" ? { mediaType: "image", srcUrl: top.currentSrc } : {};
            }"""
        )
        self.worker.evaluate(
            """async click => {
                const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
                chrome.contextMenus.onClicked.dispatch({ menuItemId: "check", frameId: 0, ...click }, tab);
            }""",
            click,
        )
