from hashlib import sha256

from playwright.sync_api import expect

from tests.browser.dashboard import make_invitation, sign_in
from tests.browser.feed import badges, expect_badges_on, heading, image, post, scroll_to, serve_feed
from tests.support.pictures import camera_jpeg, generated_jpeg


def test_from_invitation_to_badges_right_click_and_dashboard(desktop_browser, service, host):
    browser = desktop_browser
    pictures = {
        "generated-1": generated_jpeg(6001),
        **{f"camera-{number}": camera_jpeg(6000 + number) for number in range(1, 5)},
        "generated-2": generated_jpeg(6002),
    }
    urls = {name: host.add(f"/{name}.jpg", picture) for name, picture in pictures.items()}

    admin = sign_in(browser, service)
    browser.paste_invitation(make_invitation(admin, service))
    expect(browser.options.locator("#invited-by")).to_have_text(service.url)
    browser.confirm_pairing()
    expect(browser.status).to_contain_text("Paired")

    feed = browser.open(serve_feed(host, *(post(name, url) for name, url in urls.items())))
    browser.set_switch(feed, on=True)
    for name in pictures:
        scroll_to(feed, name)
        # The browser fetched it once, and the worker once more.
        browser.wait_until(lambda name=name: host.hits[f"/{name}.jpg"] >= 2)
        if name.startswith("generated"):
            expect_badges_on(feed, name)
            expect(badges(feed)).to_have_text("Likely AI")

    scroll_to(feed, "camera-3")
    browser.check_image(image(feed, "camera-3"))
    expect(heading(feed)).to_have_text("No signs of AI")
    expect_badges_on(feed)

    admin.bring_to_front()
    for name, picture in pictures.items():
        admin.goto(f"{service.url}/admin?q={sha256(picture).hexdigest()}")
        thumbnail = admin.locator(f'a[href$="/admin/images/{sha256(picture).hexdigest()}"] img')
        if name.startswith("generated"):
            thumbnail.scroll_into_view_if_needed()
            expect(thumbnail).not_to_have_js_property("naturalWidth", 0)
        else:
            expect(thumbnail).to_have_count(0)
