"""The jobs that `chromatell_store.checks` queues: fetch, judge, record, answer."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from chromatell.detector import Detector
from chromatell.errors import CheckError
from chromatell.files import sha256_of
from chromatell.report import Failure
from chromatell_store import flagged
from chromatell_store.cache import Cache, connect
from chromatell_store.database import open_database
from chromatell_store.settings import Settings, load_settings
from chromatell_worker.fetch import Fetcher
from chromatell_worker.preview import make_preview

log = logging.getLogger(__name__)
_INTERNAL = Failure(
    code="internal", message="The server failed while checking this image. Try again shortly."
)


class Checker:
    """What a process's jobs share, the warm model above all."""

    def __init__(self, settings: Settings) -> None:
        self.redis = connect(settings.redis_url)
        self._cache = Cache(self.redis)
        self._database = open_database(settings.database)
        self._detector = Detector(settings.model, settings.trust_anchors)
        self._settings = settings
        self._per_thread = threading.local()
        # One thread decodes and scores, so a process takes one core and one decoded image's memory.
        self._core = ThreadPoolExecutor(1)

    def check_url(self, ticket_key: str, url: str) -> None:
        if not hasattr(self._per_thread, "fetcher"):
            self._per_thread.fetcher = Fetcher(self._settings.fetch_allow, self._settings.fetch_timeout)
        self._answer(ticket_key, lambda: self._per_thread.fetcher.fetch(url), url)

    def check_upload(self, ticket_key: str) -> None:
        def take() -> bytes:
            if (data := self._cache.take_upload(ticket_key)) is None:
                raise CheckError(
                    "check_timeout", "The upload expired before a worker was free. Send it again."
                )
            return data

        self._answer(ticket_key, take, None)

    def _answer(self, ticket_key: str, get_bytes: Callable[[], bytes], url: str | None) -> None:
        try:
            self._judge(ticket_key, get_bytes(), url)
        except CheckError as error:
            self._cache.fail(ticket_key, error.as_failure())
        except Exception:
            log.exception("A check failed")
            self._cache.fail(ticket_key, _INTERNAL)

    def _judge(self, ticket_key: str, data: bytes, url: str | None) -> None:
        def preview() -> bytes:
            return self._core.submit(make_preview, data).result()

        sha256, model = sha256_of(data), self._detector.version
        with self._cache.scoring_lock(sha256, model):
            judgement = self._cache.judgement(sha256, model)
            if judgement is None:
                judgement = self._core.submit(self._detector.judge, data).result()
            with self._database.begin() as session:
                flagged.record(session, judgement, url, preview)
            self._cache.finish(ticket_key, judgement)


@cache
def checker() -> Checker:
    return Checker(load_settings())


def check_url(ticket_key: str, url: str) -> None:
    checker().check_url(ticket_key, url)


def check_upload(ticket_key: str) -> None:
    checker().check_upload(ticket_key)
