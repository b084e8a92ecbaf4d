import html
import re
from collections import Counter
from datetime import date, datetime, timedelta
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from sqlalchemy import select

from chromatell.report import Verdict
from chromatell_store import images, likeness, queue, reports, reviews
from chromatell_store.database import writing
from chromatell_store.filters import Filter, Tab
from chromatell_store.tables import Image, Place
from tests.dashboard.conftest import on_both_databases, reusing_fixtures
from tests.dashboard.made_up import flag, listed, record

HOSTS = ["a.test", "b.test"]
LOOKS = [0, 1, 0xFFFF, 0xFFFF_0000_0000, 2**64 - 1, 2**64 - 2]  # The first and last two are alike.
NOON = datetime.fromisoformat("2026-01-01 12:00")

numbers, scores = st.integers(0, 11), st.none() | st.sampled_from([0, 0.5, 0.9, 1])
days = st.dates(date(2026, 1, 1), date(2026, 1, 3))
verdicts = st.sampled_from(get_args(Verdict))
sightings = st.tuples(numbers, verdicts, scores, st.sampled_from(HOSTS), st.integers(0, 5))
acts = st.tuples(numbers, st.sampled_from([*get_args(reviews.Action), "report", "erase"]))
filters = st.fixed_dictionaries(
    {"state": st.sampled_from(["all", "all", *get_args(Tab)])},
    optional={
        "verdict": verdicts,
        "min_score": scores,
        "max_score": scores,
        "host": st.sampled_from(HOSTS),
        "since": days,
        "until": days,
    },
).map(Filter.model_validate)


def play(session, steps):
    for number, *step in steps:
        if len(step) > 1:
            verdict, score, host, seen = step
            phash, first_seen = LOOKS[number] if number < 6 else None, NOON + timedelta(number % 3)
            record(session, number, verdict, score, f"https://{host}/{number}", seen, phash, first_seen)
        elif known := session.scalars(select(Image).order_by(Image.id)).all():
            image = known[number % len(known)]
            if step == ["erase"]:
                images.erase(session, [image])
            elif step == ["report"]:
                reports.add(session, image, f"key:{number}", "Key", "")
            else:
                reviews.act(session, [image], *step, "reviewer", "")


def plainly_matches(session, image, wanted):
    urls = session.scalars(select(Place.url).where(Place.image_id == image.id)).all()
    day, score = image.first_seen.date(), image.score
    return (
        (image.reported if wanted.tab == "reported" else wanted.tab in ("all", image.state))
        and wanted.verdict in (None, image.verdict)
        and (wanted.min_score is None or (score is not None and score >= wanted.min_score))
        and (wanted.max_score is None or (score is not None and score <= wanted.max_score))
        and any(wanted.host in url for url in urls)
        and (wanted.since or day) <= day <= (wanted.until or day)
    )


@on_both_databases
@hypothesis_settings(reusing_fixtures, max_examples=15)
@given(
    start=st.lists(sightings, min_size=6, max_size=12),
    steps=st.lists(sightings | acts, max_size=14),
    asked=st.lists(filters, min_size=4, max_size=4),
)
def test_the_pages_hold_each_match_once_and_the_most_seen_first(database, monkeypatch, start, steps, asked):
    for name, tiny in {"PAGE_SIZE": 2, "FIRST_BUDGET": 1, "_ROWS": 4}.items():
        monkeypatch.setattr(queue, name, tiny)
    with database() as session:  # never committed
        play(session, start + steps)
        everything, seen = session.scalars(select(Image)).all(), Counter()
        for image in everything:
            seen[image.group_id] += image.seen
        rank = {image.id: (image.is_urgent, seen[image.group_id], image.group_id) for image in everything}
        for wanted in [Filter(), *asked]:
            pages = [queue.read_page(session, wanted)]
            while pages[-1].next:
                pages.append(queue.read_page(session, wanted, pages[-1].next))
            shown = [id_ for page in pages for group in page.groups for id_ in group.image_ids]
            expected = sorted(image.id for image in everything if plainly_matches(session, image, wanted))
            exported = [id_ for tab in queue.every_match(session, wanted) for id_ in session.scalars(tab)]
            assert sorted(shown) == expected == sorted(exported)
            assert [rank[id_] for id_ in shown] == sorted(map(rank.get, shown), reverse=True)


@reusing_fixtures
@given(phash=st.integers(0, 2**64 - 1), bits=st.sets(st.integers(0, 63), min_size=5, max_size=7))
def test_near_duplicates_are_exactly_those_within_the_distance(database, phash, bits):
    with database() as session:
        image = record(session, 1, phash=phash)
        found = likeness.ids_near(session, phash ^ sum(1 << bit for bit in bits))
        assert found == [image.id] * (len(bits) <= likeness.MAX_DISTANCE)


@on_both_databases
def test_filters_and_searches_live_in_the_address(admin, database):
    rare = flag(database, 1, seen=1, score=0.91, url="https://a.test/50%25_off.jpg?sig=secret")
    common = flag(database, 2, seen=9, verdict="declared", url="http://B.test:8080/2.jpg", phash=0)
    copy = flag(database, 3, seen=2, phash=1)
    assert listed(admin.page("/admin")) == [common, rare]
    assert "Seen <b>11×" in admin.page("/admin").text
    assert listed(admin.page("/admin", host="https://B.test/any")) == [common]
    assert listed(admin.page("/admin", verdict="likely", min_score=0.92)) == [copy]
    assert listed(admin.page("/admin", until="2020-01-01")) == []
    assert admin.page("/admin", host="", verdict="likely").url.endswith("/admin?verdict=likely")
    assert sorted(listed(admin.page("/admin", like="0" * 16))) == sorted([common, copy])

    admin.decide("confirm", admin.look_at(rare))
    for text in (rare[:6].upper(), f"{admin.url}/admin/images/{rare}", "a.test/50%25_off.jpg?sig=other"):
        found = admin.submit("/admin/search", q=text)
        assert listed(found) == [rare]
        assert "sig" not in found.url
    assert listed(admin.submit("/admin/search", q="a.test/%")) == []


def test_the_next_page_keeps_the_filter(admin, database):
    with writing(database) as session:
        hashes = [
            record(session, n, seen=n, score=0.9 if n else 0.5).sha256 for n in range(queue.PAGE_SIZE + 3)
        ]
    first = admin.page("/admin", min_score=0.8)
    second = admin.page(html.unescape(re.search(r'rel="next" href="([^"]+)"', first.text)[1]))
    assert listed(first) + listed(second) == hashes[:0:-1]
    assert 'rel="next"' not in second.text


@pytest.mark.parametrize("backend", ["postgresql"])  # the stricter about text and numbers
@reusing_fixtures
@given(
    path=st.sampled_from(["", "", "/export.csv", "/audit", "/keys", "/overview"]),
    query=st.dictionaries(
        st.sampled_from([*Filter.model_fields, "q", "host", "after", "before", "actor", "name", "days"]),
        st.text(max_size=12) | st.sampled_from(["\0", "http://[", "nan", "9" * 30, "0001-01-01", "<script>"]),
        max_size=2,
    ),
)
def test_any_address_gives_a_page_or_a_clear_error(admin, path, query):
    page = admin.page(f"/admin{path}", **query)
    assert page.status_code == 200 or (page.status_code == 400 and "That did not work" in page.text)
    assert "<script>" not in page.text
