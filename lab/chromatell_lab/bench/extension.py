"""What the extension costs a page, on a feed of 2,000 images whose verdicts the server has cached."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import BrowserContext, CDPSession, Page, sync_playwright

from chromatell_lab.bench.pictures import labelled_ai, photo_jpegs
from chromatell_lab.bench.row import Row
from chromatell_lab.rig.browser import chromium
from chromatell_lab.rig.host import Host
from chromatell_lab.rig.service import Service
from chromatell_store.settings import MAX_RATE_LIMIT

_IMAGES = 2000
_WARM_UP = 1000  # By then the extension's cache is full, and its code is compiled.
_FLAGGED_ONE_IN = 10
_FEEDS = {
    "pages": "A screen at a time",
    "keeps": "A steady fling",
    "recycles": "A fling, with recycled nodes",
}


@dataclass(frozen=True)
class _Cost:
    tasks_ms: list[float]
    heap_growth: float


def measure() -> Iterator[Row]:
    with (
        TemporaryDirectory() as folder,
        Service(Path(folder), fetch_allow="127.0.0.1/32", key_rate_limit=MAX_RATE_LIMIT) as service,
        Host() as host,
        sync_playwright() as playwright,
        chromium(playwright, viewport={"width": 1100, "height": 800}) as context,
    ):
        feed, urls = _serve_feed(host)
        worker = (context.service_workers or [context.wait_for_event("serviceworker")])[0]
        store = "settings => chrome.storage.local.set(settings)"
        worker.evaluate(store, {"server": {"address": service.url, "key": service.key, "name": "bench"}})

        for habit, work in _FEEDS.items():
            worker.evaluate(store, {"sites": []})
            off = _scroll(context, f"{feed}?{habit}")
            for start in range(0, _IMAGES, 100):  # A URL's verdict is cached for some minutes only.
                service.check(*urls[start : start + 100])
            worker.evaluate(store, {"sites": ["127.0.0.1"]})
            on = _scroll(context, f"{feed}?{habit}")
            added_ms = (sum(on.tasks_ms) - sum(off.tasks_ms)) / _IMAGES
            growth = (on.heap_growth - off.heap_growth) / (_IMAGES - _WARM_UP)
            yield Row(f"{work}: longest task without the extension", max(off.tasks_ms), "ms")
            yield Row(f"{work}: longest task with it", max(on.tasks_ms), "ms", at_most=50)
            yield Row(f"{work}: main-thread time added", added_ms, "ms an image", at_most=1)
            # An image's address alone would take more than this.
            yield Row(f"{work}: growth of the heap", growth, "bytes an image", at_most=32)

        page = context.new_page()
        page.goto(feed)
        waits = [page.evaluate("url => timeBadge(url)", url) for url in urls[::_FLAGGED_ONE_IN][:21]][1:]
        yield Row("Image to cached badge, median of 20", median(waits), "ms", at_most=100)
        yield Row("Image to cached badge, slowest of 20", max(waits), "ms", at_most=100)


def _serve_feed(host: Host) -> tuple[str, list[str]]:
    files = photo_jpegs(_FLAGGED_ONE_IN, (320, 240))
    files[0] = labelled_ai(files[0])
    here = Path(__file__).parent
    host.add("/feed.js", (here / "feed.js").read_bytes(), "text/javascript")
    urls = [host.add(f"/{number}.jpg", files[number % len(files)]) for number in range(_IMAGES)]
    return host.add("/feed", (here / "feed.html").read_bytes(), "text/html"), urls


def _scroll(context: BrowserContext, url: str) -> _Cost:
    with context.new_page() as page:
        page.wait_for_timeout(500)  # for the extension to follow its settings
        page.goto(url)
        session = context.new_cdp_session(page)
        tasks = _tasks_of_scrolling(page, _WARM_UP)
        heap = _heap_bytes(session)
        tasks += _tasks_of_scrolling(page, _IMAGES)
        return _Cost(tasks, _heap_bytes(session) - heap)


def _tasks_of_scrolling(page: Page, count: int) -> list[float]:
    """The processor time of each task on the page's main thread, which is the busiest of its name."""
    browser = page.context.browser
    assert browser
    browser.start_tracing(page=page, categories=["disabled-by-default-devtools.timeline"])
    page.evaluate("count => scrollPast(count)", count)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    main_threads = {(e["pid"], e["tid"]) for e in events if e["args"].get("name") == "CrRendererMain"}
    by_thread = defaultdict(list)
    for event in events:
        if event["name"] == "RunTask" and (event["pid"], event["tid"]) in main_threads:
            by_thread[event["pid"]].append(event.get("tdur", 0) / 1000)
    return max(by_thread.values(), key=sum)


def _heap_bytes(session: CDPSession) -> float:
    session.send("HeapProfiler.collectGarbage")
    return float(session.send("Runtime.getHeapUsage")["usedSize"])
