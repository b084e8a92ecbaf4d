"""The running service, each row beside its baseline. The image hosts and clients share its cores."""

import http.client
import json
import random
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import requests

import chromatell
from chromatell_lab.bench.baselines import Library, stock_rq_rate
from chromatell_lab.bench.pictures import labelled_ai, photo_jpegs
from chromatell_lab.bench.row import Row
from chromatell_lab.rig.crowd import Crowd
from chromatell_lab.rig.host import Host
from chromatell_lab.rig.service import Service
from chromatell_store.machine import usable_cores
from chromatell_store.settings import MAX_RATE_LIMIT

_HOST_SECONDS = 0.2
_ROUNDS = 3  # Rivals take turns, so that a busy spell slows all alike.
_CORES = usable_cores()


def measure() -> Iterator[Row]:
    # A flag costs its pictures for reviewers, and a write to the database.
    files = [
        labelled_ai(file) if n % 10 == 0 else file for n, file in enumerate(photo_jpegs(30, (1080, 1080)))
    ]
    assert chromatell.check(files[0])["verdict"] == "declared"  # It also puts the backbone on disk.
    with TemporaryDirectory() as folder, ExitStack() as stack:
        hosts = [stack.enter_context(Host()) for _ in range(20)]
        yield Row(
            "Server ready", median(_seconds_to_start(Path(folder, str(n))) for n in range(3)), "s", at_most=3
        )
        service = stack.enter_context(_service(Path(folder)))
        library = stack.enter_context(closing(Library(files)))
        # One host's cap of 16 fetches would be the limit from 80 images a second.
        urls = _in_turn([host.gallery(files, _HOST_SECONDS) for host in hosts[: 1 + _CORES // 4]])
        _rate(service, urls, 24 * _CORES)
        yield from _throughput(service, library, urls)
        yield _screen(service, library, urls)
        yield _right_click(service, urls)
        yield _stalls(service, hosts, files)
        yield from _cached(service, urls)
        yield from _footprint(service)


def _service(folder: Path) -> Service:
    return Service(folder, workers=_CORES, fetch_allow="127.0.0.1/32", key_rate_limit=MAX_RATE_LIMIT)


def _seconds_to_start(folder: Path) -> float:
    folder.mkdir()
    start = time.perf_counter()
    with _service(folder):
        return time.perf_counter() - start


def _throughput(service: Service, library: Library, urls: Iterator[str]) -> Iterator[Row]:
    count = 100 * _CORES
    ours, alone = _medians(
        _ROUNDS, lambda: _rate(service, urls, count), lambda: count / library.seconds(count)
    )
    yield Row("New images through the API, against the library", ours, "images/s", alone, at_least=0.8)
    stock = stock_rq_rate(list(islice(urls, 10 * _CORES)))
    yield Row("New images through the API, against stock RQ", ours, "images/s", stock, at_least=5)


def _screen(service: Service, library: Library, urls: Iterator[str]) -> Row:
    ours, fetch, scoring = _medians(
        9,
        lambda: _seconds_to_check(service, urls, 12),
        lambda: _seconds_of(requests.get, next(urls)),
        lambda: library.seconds(12),
    )
    return Row("A screen of 12 new images", 1000 * ours, "ms", 1000 * (fetch + scoring), at_most=1.25)


def _right_click(service: Service, urls: Iterator[str]) -> Row:
    def click() -> float:
        return median(_seconds_to_check(service, urls, 1, "user") for _ in range(11))

    idle = click()
    feed = [list(islice(urls, 100)) for _ in range(10 + _CORES)]  # 1,000 are still queued at the last click
    for batch in feed:
        service.check(*batch, wait=0)
    behind = click()
    _drain(service)
    return Row("A right-click behind 1,000 feed images", 1000 * behind, "ms", 1000 * idle, at_most=2)


def _stalls(service: Service, hosts: list[Host], files: list[bytes]) -> Row:
    galleries = [host.gallery(files, _HOST_SECONDS) for host in hosts]
    good, count = _in_turn(galleries[4:]), 100 * _CORES

    def rate(is_stalling: bool) -> float:
        released = threading.Event()
        stalls = [host.route("/stall", lambda handler: released.wait(60)) for host in hosts[:4]]
        batches = [list(islice(good, 40)) for _ in range(count // 40)]
        start = time.perf_counter()
        for batch in batches:
            stalled = [f"{stalls[n % 4]}?{uuid4()}" for n in range(10 if is_stalling else 0)]
            service.check(*random.Random(0).sample(batch + stalled, 40 + len(stalled)), wait=0)
        for batch in batches:
            _require_verdicts(service.check(*batch))
        seconds = time.perf_counter() - start
        released.set()
        _drain(service)
        return 40 * len(batches) / seconds

    stalling, calm = _medians(_ROUNDS, lambda: rate(True), lambda: rate(False))
    return Row("New images while a fifth of hosts stall", stalling, "images/s", calm, at_least=0.8)


def _cached(service: Service, urls: Iterator[str]) -> Iterator[Row]:
    """Each batch is another draw from 200 URLs."""
    cached, rng = list(islice(urls, 200)), random.Random(0)
    Crowd(service, cached).outcomes()
    bodies = [json.dumps({"urls": rng.sample(cached, 20)}).encode() for _ in range(500)]
    ours, empty = _medians(
        _ROUNDS,
        lambda: _requests_a_second(service, "POST", "/v1/checks", bodies),
        lambda: _requests_a_second(service, "GET", "/livez", [b""]),
    )
    yield Row("Cached batches of 20, against an empty route", ours, "requests/s", empty, at_least=0.5)


def _footprint(service: Service) -> Iterator[Row]:
    scorers = service.processes("chromatell_worker.scorer")
    [worker] = service.processes("chromatell_server worker")
    held = max(process.memory_info().rss for process in scorers) + worker.memory_info().rss
    yield Row("A worker with one core", held / 1e6, "MB", at_most=600)
    spent = [thread.user_time for process in scorers for thread in process.threads()]
    busy = sum(seconds > max(spent) / 20 for seconds in spent)
    yield Row("Threads that score, against usable cores", busy, "threads", _CORES, at_most=1, at_least=1)


def _requests_a_second(service: Service, method: str, path: str, bodies: list[bytes]) -> float:
    headers, seconds = {"Authorization": f"Bearer {service.key}"}, 4
    end = time.perf_counter() + seconds

    def client(number: int) -> int:
        answered = 0
        with closing(http.client.HTTPConnection(service.url.removeprefix("http://"))) as connection:
            while time.perf_counter() < end:
                connection.request(
                    method, path, bodies[(61 * number + answered) % len(bodies)] or None, headers
                )
                response = connection.getresponse()
                if b'"pending"' in response.read() or response.status != 200:
                    raise RuntimeError(f"{path} did not answer from its cache.")
                answered += 1
        return answered

    with ThreadPoolExecutor(8) as pool:
        return sum(pool.map(client, range(8))) / seconds


def _rate(service: Service, urls: Iterator[str], count: int) -> float:
    start = time.perf_counter()
    crowd = Crowd(service, list(islice(urls, count)), clients=2 * _CORES)
    crowd.outcomes()
    _require_verdicts(crowd.results.values())
    return count / (time.perf_counter() - start)


def _seconds_to_check(service: Service, urls: Iterator[str], count: int, priority: str = "feed") -> float:
    return _seconds_of(lambda: _require_verdicts(service.check(*islice(urls, count), priority=priority)))


def _require_verdicts(results: Iterable[Any]) -> None:
    if others := [result for result in results if result["status"] != "done"]:
        raise RuntimeError(f"A check gave no verdict: {others[0]}")


def _drain(service: Service) -> None:
    """Wait until the scorers rest. What nobody asks for again leaves the queue by itself."""
    scorers = service.processes("chromatell_worker.scorer")
    while any(process.cpu_percent(0.5) > 5 for process in scorers[:2]):
        pass


def _seconds_of(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def _medians(rounds: int, *rivals: Callable[[], float]) -> list[float]:
    return [
        median(figures)
        for figures in zip(*([rival() for rival in rivals] for _ in range(rounds)), strict=True)
    ]


def _in_turn(galleries: list[Iterator[str]]) -> Iterator[str]:
    return map(next, cycle(galleries))
