"""Records written as a worker writes them, with the verdict, hash and sightings that a test needs."""

import re
from collections import Counter

from sqlalchemy import select

from chromatell.files import sha256_of
from chromatell_store import images
from chromatell_store.database import writing
from chromatell_store.listings import relist
from chromatell_store.tables import Base

_BAND = {"subject": "other", "min_side": 64, "real_percentiles": [], "generated_percentiles": []}


def record(session, number, verdict="likely", score=0.95, url=None, seen=0, phash=None, first_seen=None):
    sha256 = sha256_of(b"%d" % number)
    judgement = {
        "sha256": sha256,
        "verdict": verdict,
        "score": score,
        "model": "m",
        "evidence": [],
        "provenance": None,
    }
    phash = int(sha256[:16], 16) if phash is None else phash
    image = images.record(session, judgement, url, images.Examination(phash, _BAND))
    images.count_sightings(session, Counter({(sha256, url): seen}))
    if first_seen:
        image.first_seen = first_seen
        relist(session, image)
    return image


def flag(database, number, **fields):
    with writing(database) as session:
        return record(session, number, **fields).sha256


def everything_in(database):
    with database() as session:
        return str([session.execute(select(table)).all() for table in Base.metadata.sorted_tables])


def listed(page):
    """The hashes of a queue page's cards, in order."""
    page.raise_for_status()
    return re.findall(r'class="card" data-image="(\w+)"', page.text)
