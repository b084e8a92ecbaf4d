"""The jobs that `chromatell_store.checks` and `errands` queue: fetch, judge, record, answer."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache

from redis import RedisError

from chromatell.errors import CheckError
from chromatell.report import FLAGGED, Judgement
from chromatell_store import images, outbox
from chromatell_store.cache import DONE_TTL, PASSING_TTL, Cache, connect
from chromatell_store.database import DATABASE_AWAY, open_database, writing
from chromatell_store.ledger import Ledger
from chromatell_store.meter import Meter
from chromatell_store.schedule import Lease
from chromatell_store.settings import Settings, load_settings
from chromatell_worker.fetch import Fetcher
from chromatell_worker.scorers import Scorers
from chromatell_worker.spool import File, new_file
from chromatell_worker.tasks import Fingerprint, Judge, Judged, When

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Assignment:
    lease: Lease
    owner: str
    asked: float  # Unix time


assignment: ContextVar[Assignment] = ContextVar("assignment")


class Checker:
    """What a process's jobs share, the warm models above all."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.redis = connect(settings.redis_url)
        self.database = open_database(settings.database)
        self._meter = Meter(self.redis)
        self.scorers = Scorers(settings, self._meter)
        self._cache = Cache(self.redis)
        self._ledger = Ledger(self.redis, self.database)
        self._fetcher = Fetcher(settings.fetch_allow, settings.fetch_timeout)

    def check(self, job: Assignment, url: str | None) -> None:
        """Check a URL, or without one the upload that is held for the job."""
        waited = max(0, time.time() - job.asked)
        self._ledger.count(jobs=1, waited_ms=round(1000 * waited))
        self._meter.time("queue", waited)
        with self._failing_by_name(job), self._file(job, url) as file:
            judgement = self._judge(job, file, url, is_reported=False)
            # Another model's verdict stands in only until a worker with the right one may have started.
            ttl = DONE_TTL if judgement["model"] == job.lease.version else PASSING_TTL
            self._cache.finish(job.lease.id, judgement, ttl)
            self._note(job, judgement["verdict"])

    def keep(self, job: Assignment, url: str | None, sha256: str) -> None:
        with self._failing_by_name(job), self._file(job, url) as file:
            if file.sha256 != sha256:
                raise CheckError("hash_mismatch", "The image is not the one that has this SHA-256.")
            self._cache.finish(job.lease.id, self._judge(job, file, url, is_reported=True), PASSING_TTL)

    def fingerprint(self, job: Assignment, url: str | None) -> None:
        with self._failing_by_name(job), self._file(job, url) as file:
            phash = self.scorers.run(Fingerprint(), file, job.owner, is_urgent=True)
            self._cache.finish(job.lease.id, {"phash": phash}, PASSING_TTL)

    @contextmanager
    def _failing_by_name(self, job: Assignment) -> Iterator[None]:
        """A fault of Redis goes on up and leaves the ticket open, so that the job is queued again."""
        try:
            yield
            return
        except CheckError as error:
            failure = error
        except DATABASE_AWAY as error:
            log.error("The database is away: %s", error)
            failure = CheckError("unavailable", "The server cannot reach its storage. Try again shortly.")
        except RedisError:
            raise
        except Exception:
            log.exception("A check failed")
            failure = CheckError(
                "internal", "The server failed while checking this image. Try again shortly."
            )
        self._cache.fail(job.lease.id, failure.as_failure())
        self._note(job, failure.code)

    def _note(self, job: Assignment, outcome: str) -> None:
        self._meter.count("jobs", outcome)
        log.info("job", extra={"outcome": outcome, "ms": round(1000 * (time.time() - job.asked))})

    @contextmanager
    def _file(self, job: Assignment, url: str | None) -> Iterator[File]:
        with new_file(job.owner) as file:
            if url is None:
                for piece in self._cache.upload(job.lease.id):
                    file.write(piece)
            else:
                start = time.monotonic()
                try:
                    self._fetcher.download(url, file.write, job.lease)
                finally:
                    self._meter.time("fetch", time.monotonic() - start)
                    job.lease.leave_host()
            yield file

    def _judge(self, job: Assignment, file: File, url: str | None, is_reported: bool) -> Judgement:
        version = self.scorers.version
        with self._cache.scoring_lock(file.sha256, version):
            with self.database() as session:
                known = images.find(session, file.sha256)
                lacks_pixels = (is_reported or url is not None) and not (known and known.study)
            is_current = known is not None and known.yardstick is not None and known.model == version
            cached = self._cache.judgement(file.sha256, version)
            examine: When = "always" if known or is_reported else "if_flagged"
            task = Judge(
                file.sha256, cached, "never" if is_current and not lacks_pixels else examine, lacks_pixels
            )
            if cached and not task.wants_examination(cached["verdict"] in FLAGGED):
                judged = Judged(cached, None)
            else:
                judged = self.scorers.run(task, file, job.owner, job.lease.lane == "user")
            self._cache.store(judged.judgement)
            if known or is_reported or judged.judgement["verdict"] in FLAGGED:
                self._record(judged, url, is_reported, was_known=known is not None)
        return judged.judgement

    def _record(self, judged: Judged, url: str | None, is_reported: bool, was_known: bool) -> None:
        is_flagged = judged.judgement["verdict"] in FLAGGED
        with writing(self.database) as session:
            image = images.find(session, judged.judgement["sha256"])
            if image is None and was_known:  # It was deleted just now.
                return
            if image and not (is_flagged or is_reported or images.is_of_interest(session, image)):
                images.erase(session, [image])  # An earlier model flagged it.
                return
            is_news = is_flagged and not (image and (image.is_flagged or image.decision))
            image = images.record(session, judged.judgement, url, judged.examination)
            if is_news:
                outbox.announce(session, self.settings, "flagged", image)


@cache
def checker() -> Checker:
    return Checker(load_settings())


def check(url: str | None) -> None:
    checker().check(assignment.get(), url)


def keep(url: str | None, sha256: str) -> None:
    checker().keep(assignment.get(), url, sha256)


def fingerprint(url: str | None) -> None:
    checker().fingerprint(assignment.get(), url)
