"""One worker process: several RQ workers in threads, so that the core scores while others wait on hosts."""

import logging
import signal
import threading
import time
from functools import partial

from redis import Redis, RedisError
from rq import Queue, SimpleWorker
from rq.job import Job
from rq.serializers import JSONSerializer
from rq.timeouts import TimerDeathPenalty
from threadpoolctl import threadpool_limits

from chromatell_store.checks import QueueName
from chromatell_worker.chores import drop_expired, repeat
from chromatell_worker.jobs import checker
from chromatell_worker.webhook import queue_due_calls

log = logging.getLogger(__name__)

# The queues of each thread. The last is kept for `user`, so that slow feed hosts cannot make a person wait.
THREADS: list[tuple[QueueName, ...]] = [*(("user", "feed") for _ in range(8)), ("user",)]
_GRACE_SECONDS = 25  # the longest fetch, and scoring


class ThreadWorker(SimpleWorker):
    """Does not fork, which keeps the model warm, and leaves signals to the main thread."""

    death_penalty_class = TimerDeathPenalty
    max_connection_wait_time = 2  # RQ would back off for up to a minute after Redis was away.

    def __init__(self, redis: Redis, names: tuple[QueueName, ...], stopping: threading.Event) -> None:
        super().__init__(list(names), connection=redis, serializer=JSONSerializer)
        self._stopping = stopping

    def dequeue_job_and_maintain_ttl(
        self, timeout: int | None, max_idle_time: int | None = None
    ) -> tuple[Job, Queue] | None:
        while not self._stopping.is_set():
            if work := super().dequeue_job_and_maintain_ttl(timeout=1, max_idle_time=1):
                return work
        return None

    def _install_signal_handlers(self) -> None:
        pass

    def subscribe(self) -> None:
        """RQ's remote commands signal the whole process, so they are not listened for."""


def run() -> None:
    """Work until SIGINT or SIGTERM, then finish the jobs in hand."""
    logging.basicConfig(format="%(asctime)s worker %(levelname)s %(message)s")
    logging.getLogger("urllib3").setLevel(logging.ERROR)  # Its warnings quote URLs, which may be secrets.
    redis, database, settings = checker().redis, checker().database, checker().settings
    threadpool_limits(1)
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    loops = [partial(_work, redis, names) for names in THREADS]
    loops.append(partial(repeat, partial(drop_expired, database, settings.retention_days), 600))
    if settings.webhook_url:
        loops.append(partial(_work, redis, ("webhooks",)))
        loops.append(partial(repeat, partial(queue_due_calls, redis, database), 1))
    threads = [threading.Thread(target=loop, args=[stopping], daemon=True) for loop in loops]
    for thread in threads:
        thread.start()
    stopping.wait()
    end = time.monotonic() + _GRACE_SECONDS
    for thread in threads:
        thread.join(max(0, end - time.monotonic()))


def _work(redis: Redis, names: tuple[QueueName, ...], stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            ThreadWorker(redis, names, stopping).work(logging_level="WARNING")
        except RedisError as error:
            log.warning("Redis is away: %s", error)
        stopping.wait(1)
