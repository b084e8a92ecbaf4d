"""The jobs that `chromatell_store.checks` and `errands` queue: fetch, judge, record, answer."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache, partial

from rq import get_current_job

from chromatell.decode import decode
from chromatell.detector import Detector
from chromatell.errors import CheckError
from chromatell.files import sha256_of
from chromatell.report import FLAGGED, Failure, Judgement
from chromatell_store import images, outbox
from chromatell_store.cache import Cache, connect
from chromatell_store.database import open_database, writing
from chromatell_store.errands import Errands
from chromatell_store.ledger import Ledger
from chromatell_store.settings import Settings, load_settings
from chromatell_store.tables import Image
from chromatell_worker.examine import examine, perceptual_hash
from chromatell_worker.fetch import Fetcher

log = logging.getLogger(__name__)
_INTERNAL = Failure(
    code="internal", message="The server failed while checking this image. Try again shortly."
)


class Checker:
    """What a process's jobs share, the warm model above all."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.redis = connect(settings.redis_url)
        self.database = open_database(settings.database)
        self._cache = Cache(self.redis)
        self._errands = Errands(self.redis)
        self._ledger = Ledger(self.redis, self.database)
        self._detector = Detector(settings.model, settings.trust_anchors)
        self._per_thread = threading.local()
        # One thread decodes and scores, so a process takes one core and one decoded image's memory.
        self._core = ThreadPoolExecutor(1)

    def check(self, ticket_key: str, url: str | None) -> None:
        """Check a URL, or without one the upload that is held under the ticket."""
        if (job := get_current_job()) and job.enqueued_at:
            waited = datetime.now(UTC) - job.enqueued_at
            self._ledger.count(jobs=1, waited_ms=max(0, round(1000 * waited.total_seconds())))
        with _failures_to(partial(self._cache.fail, ticket_key)):
            data = self._get(ticket_key, url)
            with self._judged(data) as judgement:
                self._record(judgement, data, url, is_reported=False)
                self._cache.finish(ticket_key, judgement)

    def keep(self, errand_key: str, sha256: str, url: str | None) -> None:
        with _failures_to(partial(self._errands.reply, errand_key, None)):
            data = self._get(errand_key, url)
            if sha256_of(data) != sha256:
                raise CheckError("hash_mismatch", "The image is not the one that has this SHA-256.")
            with self._judged(data) as judgement:
                self._record(judgement, data, url, is_reported=True)
            self._errands.reply(errand_key)

    def fingerprint(self, errand_key: str) -> None:
        with _failures_to(partial(self._errands.reply, errand_key, None)):
            data = self._get(errand_key, None)
            self._errands.reply(errand_key, self._core.submit(lambda: perceptual_hash(decode(data))).result())

    def _get(self, key: str, url: str | None) -> bytes:
        if url is not None:
            if not hasattr(self._per_thread, "fetcher"):
                self._per_thread.fetcher = Fetcher(self.settings.fetch_allow, self.settings.fetch_timeout)
            fetcher: Fetcher = self._per_thread.fetcher
            return fetcher.fetch(url)
        if (data := self._cache.take_upload(key)) is None:
            raise CheckError("check_timeout", "The upload expired before a worker was free. Send it again.")
        return data

    @contextmanager
    def _judged(self, data: bytes) -> Iterator[Judgement]:
        sha256, model = sha256_of(data), self._detector.version
        with self._cache.scoring_lock(sha256, model):
            cached = self._cache.judgement(sha256, model)
            yield cached or self._core.submit(self._detector.judge, data).result()

    def _record(self, judgement: Judgement, data: bytes, url: str | None, is_reported: bool) -> None:
        is_flagged, keep_pixels = judgement["verdict"] in FLAGGED, is_reported or url is not None
        with self.database() as session:
            known = images.find(session, judgement["sha256"])
            lacks_pixels = keep_pixels and not (known and known.study)
        if not (known or is_flagged or is_reported):
            return
        examination = None
        if lacks_pixels or not _is_current(known, judgement):  # slow, so not while other writers wait
            model = self._detector.model
            examination = self._core.submit(examine, data, judgement, model, lacks_pixels).result()
        with writing(self.database) as session:
            image = images.find(session, judgement["sha256"])
            if image is None and known:  # It was deleted just now.
                return
            if image and not (is_flagged or is_reported or images.is_of_interest(session, image)):
                images.erase(session, [image])  # An earlier model flagged it.
                return
            is_news = is_flagged and not (image and (image.is_flagged or image.decision))
            image = images.record(session, judgement, url, examination)
            if is_news:
                outbox.announce(session, self.settings, "flagged", image)


def _is_current(image: Image | None, judgement: Judgement) -> bool:
    return image is not None and image.yardstick is not None and image.model == judgement["model"]


@contextmanager
def _failures_to(tell: Callable[[Failure], None]) -> Iterator[None]:
    try:
        yield
    except CheckError as error:
        tell(error.as_failure())
    except Exception:
        log.exception("A check failed")
        tell(_INTERNAL)


@cache
def checker() -> Checker:
    return Checker(load_settings())


def check_url(ticket_key: str, url: str) -> None:
    checker().check(ticket_key, url)


def check_upload(ticket_key: str) -> None:
    checker().check(ticket_key, None)


def keep(errand_key: str, sha256: str, url: str | None) -> None:
    checker().keep(errand_key, sha256, url)


def fingerprint(errand_key: str) -> None:
    checker().fingerprint(errand_key)
