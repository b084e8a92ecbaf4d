"""Redraw the docs' screenshots of the extension: `python -m tests.browser.screenshots`."""

import io
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from chromatell.files import SHIPPED_MODEL
from chromatell.model import band_for, read_model
from chromatell.subjects import OTHER
from chromatell.verdict import decide, error_rates
from chromatell_lab.rig.host import Host
from chromatell_lab.rig.service import Service
from chromatell_server.badges import badge_for
from tests.browser.chromium import launch
from tests.browser.feed import badges
from tests.browser.relay import relay_to
from tests.dashboard.landscapes import landscape
from tests.support.labels import MADE_BY_AI
from tests.support.pictures import encoded

DOCS = Path(__file__).parents[2] / "docs"
STORE_SIZE = {"width": 1280, "height": 800}
POSTS = {
    "staged": (0, "Lakes and peaks", "Caught this at dusk. No filter!"),
    "plain": (1, "Poster studio", "This week's screen print."),
    "labelled": (3, "Desert routes", "Who else wants to be here?"),
    "other": (5, "Hill walkers", "Our map cover for spring."),
    "night": (2, "Night owls", "Moonrise over the ridge."),
    "last": (7, "Poster studio", "The winter edition."),
}
STYLE = """
    :root { color-scheme: light dark; font: 14px system-ui; background: light-dark(#f3f4f7, #14161b) }
    body { margin: 0 }
    header, article { background: light-dark(#fff, #1e2128) }
    header { padding: 15px 50px; font-size: 17px; font-weight: 700; border-bottom: 1px solid #8883 }
    main { display: grid; grid-template-columns: repeat(3, 1fr); gap: 20px; margin: 20px 50px }
    article { padding: 14px; border: 1px solid #8883; border-radius: 14px }
    p { margin: 3px 0 10px }
    img { display: block; width: 100%; border-radius: 10px }
"""


def stage_a_flag(answer):
    """The pictures are drawn by a program, and the model flags none of them."""
    if b"/staged.jpg" not in answer:
        return answer
    band = band_for(read_model(SHIPPED_MODEL)[0].bands, OTHER, 720)
    verdict, evidence = decide(0.95, band)
    results = json.loads(answer)["results"]
    for result in results:
        if result["status"] == "done" and result["url"].endswith("/staged.jpg"):
            result.update(verdict=verdict, score=0.95, evidence=evidence, error_rates=error_rates(band))
            result["badge"] = badge_for(verdict, None)
    return json.dumps({"results": results}).encode()


def feed_page(host):
    posts = ""
    for name, (seed, account, words) in POSTS.items():
        label = {"xmp": MADE_BY_AI} if name == "labelled" else {}
        url = host.add(f"/{name}.jpg", encoded(landscape(seed), quality=90, **label))
        posts += f'<article><b>{account}</b><p>{words}</p><img alt="{name}" src="{url}"></article>'
    return f"<!doctype html><style>{STYLE}</style><header>Example feed</header><main>{posts}</main>"


def shoot(view, name, **options):
    Image.open(io.BytesIO(view.screenshot(**options))).save(DOCS / f"extension-{name}.webp", quality=90)


def main():
    with (
        TemporaryDirectory() as folder,
        Service(Path(folder), fetch_allow="127.0.0.1/32") as service,
        Host() as host,
        relay_to(service.url) as relay,
        sync_playwright() as playwright,
        launch(playwright, viewport=STORE_SIZE, device_scale_factor=1.5) as browser,
    ):
        relay.edit_answer = stage_a_flag
        browser.pair(relay.url, service.key)
        browser.allow_site("social.localhost")
        browser.add_site("social.localhost")
        address = host.add("/feed", feed_page(host).encode(), "text/html")
        page = browser.open(address.replace("127.0.0.1", "social.localhost"))
        expect(badges(page)).to_have_count(2)
        badges(page).filter(has_text="Likely AI").click()
        shoot(page, "panel")
        page.keyboard.press("Escape")
        page.mouse.click(640, 20)

        popup = browser.popup_for(page)
        expect(popup.locator("#checked")).to_have_text(str(len(POSTS)))
        expect(popup.get_by_role("status")).to_contain_text("Paired")
        shoot(popup.locator("body"), "popup")

        browser.choose("Blur until clicked")
        browser.choose("Show all verdicts")
        page.bring_to_front()
        page.emulate_media(color_scheme="dark")
        expect(badges(page)).to_have_count(len(POSTS))
        shoot(page, "blur")


if __name__ == "__main__":
    main()
