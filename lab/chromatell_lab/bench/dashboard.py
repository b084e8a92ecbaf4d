"""Each page and filter with 1,000,000 records against the same with 10,000, on SQLite and on PostgreSQL."""

import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from sqlalchemy import URL

from chromatell_lab.bench import records
from chromatell_lab.bench.row import Row
from chromatell_lab.rig.moderator import Moderator
from chromatell_lab.rig.postgres import new_database, postgres
from chromatell_lab.rig.service import Service
from chromatell_store.tables import now

FEW, MANY = 10_000, 1_000_000
_ROUNDS = 21
_LIMIT_MS = 200


def measure(few: int = FEW, many: int = MANY) -> Iterator[Row]:
    with _served(few, None) as small, _served(many, None) as large:
        yield from compare("SQLite", small, large)
    with postgres() as server, _served(few, server) as small, _served(many, server) as large:
        yield from compare("PostgreSQL", small, large)


@contextmanager
def _served(count: int, server: URL | None) -> Iterator[Service]:
    with TemporaryDirectory(prefix="chromatell-bench-") as folder:
        url = new_database(server) if server else URL.create("sqlite", database=f"{folder}/records.db")
        print(f"Making {count:,} records in {url.get_backend_name()}.", file=sys.stderr)
        records.fill(url, count)
        with Service(Path(folder), workers=0, database_url=url.render_as_string()) as service:
            yield service


def compare(database: str, small: Service, large: Service) -> Iterator[Row]:
    with ExitStack() as stack:
        clients = [stack.enter_context(service.moderator()) for service in (small, large)]
        slowest = 0.0
        for (work, small_path), large_path in zip(
            _paths(clients[0]).items(), _paths(clients[1]).values(), strict=True
        ):
            baseline, value = _medians(_getter(clients[0], small_path), _getter(clients[1], large_path))
            slowest = max(slowest, value)
            yield Row(f"{database}, {work}", value, "ms", baseline, at_most=2)
        baseline, value = (both / 2 for both in _medians(*map(_decider, clients)))
        yield Row(f"{database}, an overturn or its undo", value, "ms", baseline, at_most=2)
        yield Row(f"{database}, the slowest of these", max(slowest, value), "ms", at_most=_LIMIT_MS)
        yield from _export(database, large, clients[1])


def _paths(client: Moderator) -> dict[str, str]:
    def day(ago: int) -> str:
        return f"{now() - timedelta(ago):%Y-%m-%d}"

    image = f"/admin/images/{records.sha256_for(1)}"
    later_page = "/admin"
    for _ in range(10):
        later_page = (
            "".join(re.findall(r'rel="next" href="([^"]+)"', client.page(later_page).text)) or later_page
        )
    [like] = set(re.findall(r"like=\w+", client.page(image).text))
    filters = {
        **{state: f"state={state}" for state in ("reported", "skipped", "confirmed", "overturned", "all")},
        "a common verdict": "verdict=declared",
        "a rare verdict": "verdict=unsure",
        "high scores": "min_score=0.95",
        "a narrow range of scores": "min_score=0.9&max_score=0.902",
        "scores that nothing has": "verdict=likely&max_score=0.5",
        "the commonest host": f"host={records.HOSTS[0]}",
        "a rare host": f"host={records.RARE_HOST}",
        "the last week": f"since={day(7)}",
        "one day": f"since={day(20)}&until={day(20)}",
        "dates that nothing has": f"until={day(60)}",
        "score and date": f"min_score=0.98&since={day(12)}&until={day(10)}",
        "all filters": f"state=all&verdict=likely&min_score=.9&host={records.HOSTS[1]}&since={day(9)}",
        "search by hash": f"q={records.sha256_for(1)[:12]}",
        "search by URL": f"q={records.url_for(1, records.RARE_HOST)}",
        "search by likeness": like,
    }
    return {
        "the queue": "/admin",
        "its eleventh page": later_page,
        **{f"queue: {name}": f"/admin?{query}" for name, query in filters.items()},
        "one image": image,
        "check by hand": "/admin/check",
        "overview of 30 days": "/admin/overview?days=30",
        "people": "/admin/people",
        "keys": "/admin/keys",
        "keys by name": "/admin/keys?name=sion 0",
        "audit log": "/admin/audit",
        "audit log, filtered": "/admin/audit?actor=reviewer1&action=overturn",
    }


def _getter(client: Moderator, path: str) -> Callable[[], None]:
    return lambda: client.page(path).raise_for_status()


def _decider(client: Moderator) -> Callable[[], None]:
    sha256 = records.sha256_for(2)
    seen = client.look_at(sha256)

    def decide() -> None:
        [outcome] = client.decide("overturn", seen)
        [outcome] = client.decide("undo", f"{sha256}:{outcome['revision']}")
        assert outcome["problem"] is None

    return decide


def _medians(*works: Callable[[], None]) -> list[float]:
    """They take turns, so that whatever else the machine does slows them alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(_ROUNDS):
        for work, its_times in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            its_times.append(1000 * (time.perf_counter() - start))
    return list(map(statistics.median, times))


def _export(database: str, service: Service, client: Moderator) -> Iterator[Row]:
    api = [
        p for p in psutil.Process(service.process.pid).children(True) if "gunicorn" in " ".join(p.cmdline())
    ]

    def megabytes() -> float:
        return sum(process.memory_info().rss for process in api) / 1e6

    before = peak = megabytes()
    start, first_rows, lines = time.perf_counter(), 0.0, 0
    with client.get(f"{service.url}/admin/export.jsonl?state=all", stream=True) as response:
        response.raise_for_status()
        for chunk in response.iter_content(1 << 20):
            first_rows = first_rows or time.perf_counter() - start
            peak, lines = max(peak, megabytes()), lines + chunk.count(b"\n")
    work = f"{database}, export of {lines:,} records"
    yield Row(f"{work}: the first rows", 1000 * first_rows, "ms", at_most=_LIMIT_MS)
    yield Row(f"{work}: growth in memory", peak - before, "MB", at_most=50)
    yield Row(f"{work}: rate", lines / (time.perf_counter() - start), "records/s")
