import csv
import io
import json
from collections import Counter
from datetime import timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import update

from chromatell_server.dashboard.exports import cell
from chromatell_store import exports, images, reports
from chromatell_store.database import writing
from chromatell_store.filters import Filter
from chromatell_store.tables import Base, Image, now
from chromatell_store.urls import public_url
from chromatell_worker.chores import drop_expired
from tests.dashboard.conftest import on_both_databases
from tests.dashboard.made_up import everything_in, flag, listed


@pytest.mark.parametrize("backend", ["postgresql"])
def test_the_migrations_build_the_same_tables_on_postgresql(database):
    with database() as session:
        assert compare_metadata(MigrationContext.configure(session.connection()), Base.metadata) == []


@on_both_databases
def test_an_export_holds_the_filter_and_no_formula_or_signature(admin, database):
    note = '=HYPERLINK("x");+1\n@two, “lines”'
    wanted = flag(database, 1, url="https://user:secret@a.test/1.jpg?sig=secret", seen=3)
    flag(database, 2, url="https://b.test/2.jpg")
    admin.decide("overturn", admin.look_at(wanted), note=note)
    table, lines = (admin.page(f"/admin/export.{x}", state="all", host="a.test") for x in ("csv", "jsonl"))
    [row] = csv.DictReader(io.StringIO(table.content.decode("utf-8-sig")))
    [line] = map(json.loads, lines.text.splitlines())
    assert (row["sha256"], row["note"], row["urls"]) == (wanted, f"'{note}", "https://a.test/1.jpg")
    assert (line["note"], line["decision"], line["seen"]) == (note, "not_ai", 3)
    assert list(row) == list(line)
    assert "secret" not in everything_in(database)
    assert "csv: state=all&amp;host=a.test" in admin.page("/admin/audit").text


@given(st.text(" \t\r\n=+-@a1\uff1d", max_size=5))
def test_no_cell_starts_a_formula_and_none_loses_text(text):
    assert not cell(text).lstrip().startswith(tuple("=+-@\uff1d"))
    assert cell(text) in (text, f"'{text}")


@on_both_databases
def test_an_export_in_progress_blocks_no_writer_and_skips_no_image(database, monkeypatch):
    monkeypatch.setattr(exports, "_STEP", 2)
    hashes = [flag(database, number, seen=9 - number) for number in range(6)]
    steps = exports.records(database, Filter())
    first = next(steps)
    with writing(database) as session:
        images.count_sightings(session, Counter({(hashes[-1], None): 100}))
    assert len(first) == 2
    assert [record["sha256"] for step in [first, *steps] for record in step] == hashes


@pytest.mark.parametrize(
    "url",
    [
        "https://cdn.test/a/b.jpg?Signature=SECRET#SECRET",
        "https://me:SECRET@CDN.test/a/b.jpg",
        "https://cdn.test/a/b.jpg;jsessionid=SECRET",
        "https://cdn.test/a/s--SECRET12--/b.jpg",
        "https://cdn.test/exp=1~hmac=SECRET/a/b.jpg",
    ],
)
def test_what_signs_a_url_is_dropped(url):
    assert public_url(url) == "https://cdn.test/a/b.jpg"


@on_both_databases
def test_deleting_leaves_no_trace_but_who_acted(admin, database, tmp_path):
    sha256, other = flag(database, 1, url="https://a.test/private-path", phash=0), flag(database, 2, phash=1)
    with writing(database) as session:
        reports.add(session, images.find(session, sha256), "key:1", "Key", "private report")
    admin.decide("confirm", admin.look_at(sha256), note="private note")
    admin.page("/admin/export.csv", q=sha256)
    admin.submit(f"/admin/images/{sha256}/delete")
    on_disk = b"".join(path.read_bytes() for path in tmp_path.glob("test.db*")).decode("latin-1")
    for trace in (sha256, "private"):
        assert trace not in everything_in(database) + on_disk
    assert listed(admin.page("/admin", state="all")) == [other]
    assert "<p>Deleted an image" in admin.page("/admin/audit").text


@on_both_databases
def test_undecided_images_expire_from_their_last_sighting_and_decisions_stay(admin, database):
    _, skipped, decided, seen_again = hashes = [flag(database, number) for number in range(4)]
    admin.decide("skip", admin.look_at(skipped))
    admin.decide("overturn", admin.look_at(decided))
    with writing(database) as session:
        session.execute(update(Image).values(last_seen=now() - timedelta(days=30, minutes=1)))
        images.count_sightings(session, Counter({(seen_again, None): 1}))
    drop_expired(database, 31)
    assert set(listed(admin.page("/admin", state="all"))) == set(hashes)
    drop_expired(database, 30)
    assert set(listed(admin.page("/admin", state="all"))) == {decided, seen_again}
    assert "deleted 30 days after it was last seen" in admin.page("/admin").text
