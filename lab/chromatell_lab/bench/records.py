"""Fill a database with made-up records, in the proportions of a busy server's month."""

import json
import random
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from datetime import timedelta
from itertools import islice
from typing import Any

from sqlalchemy import URL, Connection

from chromatell.files import SHIPPED_MODEL, sha256_of
from chromatell.model import read_model
from chromatell_store.database import migrate, open_engine
from chromatell_store.likeness import split
from chromatell_store.tables import Base, now
from chromatell_store.tallies import hour_of

HOSTS = [f"cdn{number}.example" for number in range(200)]  # the first is the commonest
RARE_HOST, RARE_IMAGES = "rare.example", 20
_SCORES = {"likely": (0.86, 1), "declared": (0, 1), "unsure": (0.3, 0.86), "no_signs": (0, 0.3)}
_PHASH_PARTS = ("phash_a", "phash_b", "phash_c")
Values = dict[str, Any]


def sha256_for(number: int) -> str:
    return sha256_of(b"%d" % number)


def url_for(number: int, host: str) -> str:
    return f"https://{host}/media/{sha256_for(number)[:20]}.jpg"


def fill(url: URL, count: int) -> None:
    """Pictures are left out: they have a table of their own, which no page reads."""
    migrate(url)
    engine = open_engine(url)
    indexes = [index for table in Base.metadata.sorted_tables for index in table.indexes]
    with engine.begin() as connection:
        if engine.name == "sqlite":
            connection.exec_driver_sql("PRAGMA cache_size=-1000000")
        else:
            connection.exec_driver_sql("SET maintenance_work_mem = '512MB'; SET work_mem = '256MB'")
            connection.exec_driver_sql("SET session_replication_role = replica")  # checks no foreign keys
        for index in indexes:  # Building them afterwards is many times quicker.
            index.drop(connection)
        _insert(connection, "images", _images(count))
        _insert(connection, "tallies", _tallies(count))
        _insert(connection, "api_keys", _keys(count // 100))
        band = asdict(read_model(SHIPPED_MODEL)[0].bands[0])
        _insert(connection, "yardsticks", [{"name": "bench", "band": json.dumps(band)}])
        for statement in _DERIVED:
            connection.exec_driver_sql(statement)
        for index in indexes:
            index.create(connection)
    if engine.name != "sqlite":  # as autovacuum would have
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")
            connection.exec_driver_sql("CHECKPOINT")
    engine.dispose()


_STATE = """CASE WHEN decision = 'ai' THEN 'confirmed' WHEN decision = 'not_ai' THEN 'overturned'
    WHEN skipped THEN 'skipped' ELSE 'waiting' END"""
_DERIVED = [
    """INSERT INTO places (image_id, url, seen, last_seen)
    SELECT id, 'https://' || host || '/media/' || substr(sha256, 1, 20) || '.jpg', seen, last_seen
    FROM images""",
    """INSERT INTO reports (image_id, reporter, name, note, time)
    SELECT id, 'key:1', 'Extension', 'I took this.', last_seen FROM images WHERE reported""",
    """INSERT INTO events (time, actor, action, detail, image_id, replaces, was_flagged)
    SELECT decided, reviewer, CASE decision WHEN 'ai' THEN 'confirm' ELSE 'overturn' END, '', id, 0, true
    FROM images WHERE decision IS NOT NULL""",
    f"""INSERT INTO listings (image_id, host, tab, rank, group_id, verdict, score, first_seen)
    SELECT id, CASE WHEN any_host THEN '' ELSE host END,
        CASE WHEN as_report THEN 'reported' ELSE {_STATE} END,
        total, group_id, verdict, score, first_seen
    FROM (SELECT id, host, decision, skipped, reported, group_id, verdict, score, first_seen,
        sum(seen) OVER (PARTITION BY group_id) AS total FROM images) AS ranked
    CROSS JOIN (SELECT true AS any_host UNION SELECT false) AS hosts
    CROSS JOIN (SELECT true AS as_report UNION SELECT false) AS tabs
    WHERE reported OR NOT as_report""",
]


def _images(count: int) -> Iterator[Values]:
    rng, end = random.Random(0), now()
    evidence = json.dumps(
        [{"code": "high_score", "text": "Its fine texture is like a generated image's. " * 4}]
    )
    group_id = phash = 0
    for number in range(1, count + 1):
        if number == 1 or (number > 3 and rng.random() > 0.2):  # The first three are near-duplicates.
            group_id, phash = number, rng.getrandbits(64)
        [verdict] = rng.choices(list(_SCORES), [84, 12, 2, 2])
        [fate] = rng.choices(["waiting", "skipped", "ai", "not_ai"], [70, 3, 22, 5])
        is_decided = fate in ("ai", "not_ai")
        first_seen = f"{end - timedelta(days=29 * (1 - number / count)):%Y-%m-%d %H:%M:%S.%f}"
        host = RARE_HOST if number <= RARE_IMAGES else HOSTS[int(rng.paretovariate(1) - 1) % len(HOSTS)]
        yield {
            "sha256": sha256_for(number),
            "verdict": verdict,
            "score": rng.uniform(*_SCORES[verdict]),
            "model": "bench",
            "evidence": evidence,
            "yardstick": "bench",
            "has_preview": True,
            **dict(zip(_PHASH_PARTS, split(phash ^ 1 << rng.randrange(64)), strict=True)),
            "group_id": group_id,
            "seen": int(rng.paretovariate(0.9)),
            "first_seen": first_seen,
            "last_seen": first_seen,
            "host": host,
            "decision": fate if is_decided else None,
            "decided": first_seen if is_decided else None,
            "reviewer": f"reviewer{number % 5}" if is_decided else None,
            "skipped": fate == "skipped",
            "reported": not is_decided and (verdict in ("unsure", "no_signs") or rng.random() < 0.01),
            "revision": 0,
            "doubted_by": 0,
        }


def _tallies(count: int) -> Iterator[Values]:
    shares = {"asked": 30, "jobs": 10, "waited_ms": 500, "flagged": 3, "confirm": 0.22, "overturn": 0.05}
    shares |= {
        f"failed:{code}": 0.1 for code in ("timeout", "forbidden", "http_error", "unreachable", "damaged")
    }
    for hours in range(720):
        hour = f"{hour_of(now()) - timedelta(hours=hours):%Y-%m-%d %H:%M:%S.%f}"
        for name, share in shares.items():
            yield {"hour": hour, "name": name, "amount": round(share * count / 720)}


def _keys(count: int) -> Iterator[Values]:
    for number in range(count):
        yield {"name": f"Extension {number}", "key_hash": sha256_for(number), "created": str(now())}


def _insert(connection: Connection, table: str, rows: Iterable[Values]) -> None:
    rows = iter(rows)
    while step := list(islice(rows, 20_000)):
        columns, values = ", ".join(step[0]), [tuple(row.values()) for row in step]
        if connection.dialect.name == "sqlite":
            marks = ", ".join("?" * len(step[0]))
            connection.exec_driver_sql(f"INSERT INTO {table} ({columns}) VALUES ({marks})", values)
        else:
            with connection.connection.cursor().copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)
