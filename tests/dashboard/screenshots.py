"""Redraw the docs' screenshots, from made-up records: `python -m tests.dashboard.screenshots`."""

import io
import math
import random
import shutil
from collections import Counter
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright
from sqlalchemy import URL

from chromatell.decode import decode
from chromatell.detector import Detector
from chromatell.files import SHIPPED_MODEL
from chromatell.model import band_for
from chromatell.subjects import OTHER
from chromatell.verdict import decide, error_rates
from chromatell_lab.rig.service import Service
from chromatell_store import images, reports, reviews, tallies
from chromatell_store.database import migrate, open_database, writing
from chromatell_store.listings import relist
from chromatell_store.tables import now
from chromatell_worker.examine import examine
from tests.browser.dashboard import sign_in_at
from tests.dashboard.landscapes import landscape
from tests.support.labels import MADE_BY_AI
from tests.support.pictures import encoded

DOCS = Path(__file__).parents[2] / "docs"
LAPTOP, PHONE = {"width": 1280, "height": 860}, {"width": 390, "height": 780}
HOSTS = ["media.social.example", "cdn.forum.example", "img.news.example"]


@contextmanager
def busy_service():
    with TemporaryDirectory() as folder:
        url = URL.create("sqlite", database=f"{folder}/made-up.db")
        migrate(url)
        with writing(open_database(url)) as session:
            _make_up_images(session, random.Random(1))
            _make_up_tallies(session, random.Random(2))
        with Service(Path(folder), workers=2, database_url=url) as service:
            yield service


def _make_up_images(session, rng):
    detector = Detector(SHIPPED_MODEL)
    band = band_for(detector.model.bands, OTHER, 720)
    for seed in range(20):
        picture = landscape(seed, (720, 900) if seed % 7 == 6 else (960, 720))
        for copy in range({0: 4, 3: 2, 8: 3, 17: 2}.get(seed, 1)):
            label = {"xmp": MADE_BY_AI} if seed % 6 == 5 else {}
            data = encoded(
                picture.resize([side * (8 - copy) // 8 for side in picture.size]), quality=92, **label
            )
            judgement = detector.judge(data)
            if not label and seed != 7:
                score = round(rng.uniform(band.upper, 0.99), 3)
                verdict, evidence = decide(score, band)
                judgement.update(
                    score=score, verdict=verdict, evidence=evidence, error_rates=error_rates(band)
                )
            sha256 = judgement["sha256"]
            examination = examine(decode(data), data, judgement, detector.model, True)
            for place, host in enumerate(rng.sample(HOSTS, 1 if seed else 2), 1):
                url = f"https://{host}/{sha256[-12:]}.jpg"
                image = images.record(session, judgement, url, examination if place == 1 else None)
                images.count_sightings(
                    session, Counter({(sha256, url): 900 // (1 + seed) // place >> 2 * copy})
                )
            image.first_seen -= timedelta(hours=rng.uniform(3, 60))
            relist(session, image)
            if seed in (0, 7) and not copy:
                note = "This is my own painting." if seed == 0 else "The reflection is wrong."
                reports.add(session, image, "key:1", "Newsroom laptop", note)
            if seed > 14 and not copy:
                reviews.act(session, [image], "overturn" if seed == 19 else "confirm", "day-shift", "")


def _make_up_tallies(session, rng):
    for hours in range(30 * 24):
        moment = now() - timedelta(hours=hours)
        asked = (900 + 600 * math.sin((moment.hour - 9) * math.pi / 12)) * rng.uniform(0.7, 1.3)
        shares = {
            "asked": 1,
            "jobs": 0.38,
            "waited_ms": 20,
            "flagged": 0.04,
            "confirm": 0.01,
            "overturn": 0.002,
        }
        shares |= {"failed:forbidden": 0.006, "failed:timeout": 0.003, "failed:unsupported_format": 0.002}
        amounts = {name: round(asked * share * rng.uniform(0.7, 1.3)) for name, share in shares.items()}
        tallies.add(session, amounts, moment)


@contextmanager
def signed_in(service):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{service.url}/admin")
        yield sign_in_at(page, service)


def shoot(page, name, **options):
    page.wait_for_load_state("networkidle")
    Image.open(io.BytesIO(page.screenshot(**options))).save(DOCS / f"dashboard-{name}.webp", quality=88)


def main():
    with busy_service() as service, signed_in(service) as page:
        page.set_viewport_size(LAPTOP)
        first = page.locator(".card > a").first.get_attribute("href")
        for key in "jcoj":
            page.keyboard.press(key)
        page.wait_for_timeout(500)
        shoot(page, "queue")
        page.goto(f"{service.url}/admin/overview")
        shoot(page, "overview", full_page=True)
        page.emulate_media(color_scheme="dark")
        page.goto(service.url + first)
        shoot(page, "image", full_page=True)
        page.set_viewport_size(PHONE)
        page.goto(f"{service.url}/admin")
        shoot(page, "phone")


if __name__ == "__main__":
    main()
