"""Count what clients ask and workers do, in memory, and write it out behind their backs."""

import atexit
import logging
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

from redis import Redis, RedisError
from sqlalchemy import update
from sqlalchemy.exc import SQLAlchemyError

from chromatell_store import images, tallies
from chromatell_store.database import Database, writing
from chromatell_store.tables import ApiKey, now

log = logging.getLogger(__name__)

FLUSH_SECONDS = 1
# One key's asks for one image count once in this long, or up to twice as long. Polls fall within it.
REPEAT_SECONDS = 600


class Mark(NamedTuple):
    """Something that a key was told about a URL or an upload."""

    what: str  # a tally's name, or "seen"
    url: str | None
    sha256: str = ""


class Ledger:
    """A process that is killed, or whose stores are away, loses a second of counts and nothing else."""

    def __init__(self, redis: Redis, database: Database) -> None:
        self._redis, self._database = redis, database
        self._marks: dict[int, set[Mark]] = defaultdict(set)
        self._amounts: Counter[str] = Counter()
        self._lock = threading.Lock()
        self._is_due = False
        atexit.register(self.flush)

    def note(self, key_id: int, marks: Iterable[Mark]) -> None:
        with self._lock:
            self._marks[key_id].update(marks)
            self._flush_soon()

    def count(self, **amounts: int) -> None:
        with self._lock:
            self._amounts.update(amounts)
            self._flush_soon()

    def flush(self) -> None:
        with self._lock:
            marks, self._marks = self._marks, defaultdict(set)
            amounts, self._amounts = self._amounts, Counter()
            self._is_due = False
        try:
            if marks or amounts:
                self._write(marks, amounts)
        except (RedisError, SQLAlchemyError) as error:
            log.warning("Some counts were lost: %s", error)

    def _flush_soon(self) -> None:
        if not self._is_due:
            self._is_due = True
            timer = threading.Timer(FLUSH_SECONDS, self.flush)
            timer.daemon = True
            timer.start()

    def _write(self, marks: dict[int, set[Mark]], amounts: Counter[str]) -> None:
        news = [mark for key_id, told in marks.items() if told for mark in self._unheard(key_id, list(told))]
        amounts.update(mark.what for mark in news if mark.what != "seen")
        if not amounts and not news and any(marks.values()):
            return
        with writing(self._database) as session:
            tallies.add(session, amounts, now())
            images.count_sightings(session, Counter((m.sha256, m.url) for m in news if m.what == "seen"))
            session.execute(update(ApiKey).where(ApiKey.id.in_(marks)).values(last_used=now()))

    def _unheard(self, key_id: int, marks: list[Mark]) -> list[Mark]:
        window = int(time.time() // REPEAT_SECONDS)
        last, this = (f"chromatell:told:{key_id}:{number}" for number in (window - 1, window))
        digests = [blake2b(repr(tuple(mark)).encode(), digest_size=8).hexdigest() for mark in marks]
        transaction = self._redis.pipeline()
        transaction.smismember(last, digests)
        transaction.smismember(this, digests)
        transaction.sadd(this, *digests)
        transaction.expire(this, 2 * REPEAT_SECONDS)
        in_last, in_this, *_ = transaction.execute()
        return [mark for mark, *heard in zip(marks, in_last, in_this, strict=True) if not any(heard)]
