"""Hear what other processes announce, on one connection however many threads wait."""

import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

from redis import Redis, RedisError

from chromatell_store.cache import CLOSED_CHANNEL


def listen(redis: Redis, channel: str, hear: Callable[[str | None], object]) -> None:
    """Call `hear` from a thread with each message, and with None whenever some may have been missed."""

    def run() -> None:
        while True:
            with suppress(RedisError), redis.pubsub() as subscription:  # type: ignore[no-untyped-call]
                subscription.subscribe(channel)
                while True:
                    if message := subscription.get_message(timeout=30):
                        hear(message["data"].decode() if message["type"] == "message" else None)
                    else:
                        subscription.ping()  # A connection can die without a word.
            time.sleep(1)

    threading.Thread(target=run, daemon=True).start()


class Waiter:
    def __init__(self) -> None:
        self.heard: SimpleQueue[str | None] = SimpleQueue()

    def wait(self, job_ids: Collection[str], seconds: float) -> bool:
        """Tell whether all of these tickets were heard to close in time."""
        left, end = set(job_ids), time.monotonic() + seconds
        with suppress(Empty):
            while left and (job_id := self.heard.get(timeout=max(0, end - time.monotonic()))):
                left.discard(job_id)
        return not left


class TicketNews:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._waiters: dict[str, set[Waiter]] = {}
        self._lock = threading.Lock()
        self._is_listening = False

    @contextmanager
    def waiter(self, job_ids: Collection[str]) -> Iterator[Waiter]:
        waiter = Waiter()
        with self._lock:
            for job_id in job_ids:
                self._waiters.setdefault(job_id, set()).add(waiter)
            if not self._is_listening:
                self._is_listening = True
                listen(self._redis, CLOSED_CHANNEL, self._hear)
        try:
            yield waiter
        finally:
            with self._lock:
                for job_id in job_ids:
                    self._waiters[job_id].remove(waiter)
                    if not self._waiters[job_id]:
                        del self._waiters[job_id]

    def _hear(self, job_id: str | None) -> None:
        with self._lock:
            for waiter in self._waiters.get(job_id, ()) if job_id else set().union(*self._waiters.values()):
                waiter.heard.put(job_id)
