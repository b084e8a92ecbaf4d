"""Right-click on images that the server cannot fetch."""

import base64
import io
from hashlib import sha256

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from chromatell_lab.rig.host import Host
from tests.browser.conftest import SEEDS
from tests.browser.feed import heading, image, panel, post, press, serve_feed
from tests.browser.relay import relay_to
from tests.support.pictures import generated_jpeg


@pytest.fixture
def picture():
    return generated_jpeg(next(SEEDS))


def behind_sign_in(browser, host, picture):
    def answer(handler):
        host.routes["/open" if "member=yes" in handler.headers.get("Cookie", "") else "/wall"](handler)

    host.add("/open", picture)
    host.add("/wall", b"Sign in", content_type="text/html", status=403)
    browser.context.add_cookies([{"name": "member", "value": "yes", "url": host.url}])
    return host.route("/members.jpg", answer)


def pixels(file):
    return np.asarray(Image.open(io.BytesIO(file)).convert("RGB"), float)


@pytest.mark.parametrize("kind", ["sign-in", "data", "blob", "revoked blob", "canvas"])
def test_pixels_are_sent_only_after_a_yes(browser, open_feed, relay, host, picture, kind):
    inline = f"data:image/jpeg;base64,{base64.b64encode(picture).decode()}"
    page = open_feed(post("a", behind_sign_in(browser, host, picture) if kind == "sign-in" else inline))
    image(page, "a").evaluate(
        """async (image, kind) => {
            if (kind.endsWith("blob")) image.src = URL.createObjectURL(await (await fetch(image.src)).blob());
            await image.decode();
            if (kind === "revoked blob") URL.revokeObjectURL(image.src);
            if (kind !== "canvas") return;
            const canvas = Object.assign(document.createElement("canvas"), { width: 480, height: 360 });
            canvas.setAttribute("alt", "a");
            canvas.getContext("2d").drawImage(image, 0, 0);
            image.replaceWith(canvas);
        }""",
        kind,
    )
    browser.check_image(image(page, "a"))
    expect(panel(page)).to_contain_text("can send the image's pixels")
    assert relay.uploads() == []

    press(page, "Send the image")
    expect(heading(page)).to_have_text("Likely AI")
    [sent] = relay.uploads()
    assert sent == picture or kind in {"revoked blob", "canvas"}
    assert np.abs(pixels(sent) - pixels(picture)).mean() < 1
    expect(panel(page).get_by_role("link")).to_have_count(0)


def test_upload_is_kept_only_when_it_is_reported(browser, open_feed, service, picture):
    page = open_feed(post("a", f"data:image/jpeg;base64,{base64.b64encode(picture).decode()}"))
    browser.check_image(image(page, "a"))
    press(page, "Send the image")
    press(page, "This is wrong")
    expect(panel(page)).to_contain_text("sent again and kept")
    with service.moderator() as admin:
        record = f"/admin/images/{sha256(picture).hexdigest()}"
        assert f'src="{record}' not in admin.page(record).text
        press(page, "Send to reviewers")
        expect(panel(page)).to_contain_text("Sent.")
        assert f'src="{record}' in admin.page(record).text


def test_unreadable_image_is_cut_from_a_screenshot_after_a_second_yes(
    desktop_browser, service, host, picture
):
    browser = desktop_browser
    # Another origin, so the page may show the image but not read it.
    with Host() as other, relay_to(service.url) as relay:
        browser.pair(relay.url, service.key)
        page = browser.open(serve_feed(host, post("a", behind_sign_in(browser, other, picture))))
        browser.check_image(image(page, "a"))
        press(page, "Send the image")
        expect(panel(page)).to_contain_text("with anything that lies over it")
        assert relay.uploads() == []

        press(page, "Send a screenshot")
        expect(panel(page)).to_contain_text("Save report")
        [sent] = relay.uploads()
    assert np.abs(pixels(sent) - pixels(picture)).mean() < 3
