"""One worker: a process that fetches many images at once, and has a scoring process on each core."""

import logging
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from redis import RedisError
from rq import SimpleWorker

from chromatell.errors import SetupError
from chromatell_store.cache import connect, require_answer
from chromatell_store.checks import queues
from chromatell_store.database import await_tables
from chromatell_store.logs import start_logging
from chromatell_store.machine import allow_many_connections
from chromatell_store.schedule import Schedule
from chromatell_store.settings import load_settings
from chromatell_worker.chores import drop_expired, repeat
from chromatell_worker.jobs import checker
from chromatell_worker.rq_workers import CheckWorker, Hand, ThreadWorker
from chromatell_worker.webhook import queue_due_calls

log = logging.getLogger(__name__)
_GRACE_SECONDS = 25  # the longest fetch, and scoring


def run() -> None:
    """Work until SIGINT or SIGTERM, then finish the jobs in hand."""
    settings = load_settings()
    start_logging(settings.log_level)
    allow_many_connections()
    require_answer(connect(settings.redis_url))
    redis, database = checker().redis, checker().database
    await_tables(settings.database)
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    hand = Hand(redis, checker().scorers)
    loops = [
        partial(_work, partial(CheckWorker, hand)),
        partial(repeat, partial(drop_expired, database, settings.retention_days), 600),
    ]
    if settings.webhook_url:
        loops.append(partial(_work, partial(ThreadWorker, redis, [queues(redis)["webhooks"]])))
        loops.append(partial(repeat, partial(queue_due_calls, redis, database), 1))
    threads = [threading.Thread(target=loop, args=[stopping], daemon=True) for loop in loops]
    for thread in threads:
        thread.start()
    while not stopping.is_set():
        _beat(hand, is_taking=True)
        stopping.wait(1)
    end = time.monotonic() + _GRACE_SECONDS
    _beat(hand, is_taking=False)
    while (len(hand) or any(thread.is_alive() for thread in threads)) and time.monotonic() < end:
        time.sleep(0.1)
        _beat(hand, is_taking=False)
    checker().scorers.close()


def require_running() -> None:
    if not Schedule(require_answer(connect(load_settings().redis_url))).pids_here():
        raise SetupError("No worker runs on this machine.")


def _beat(hand: Hand, is_taking: bool) -> None:
    with suppress(RedisError):  # The worker's own loop says so.
        hand.beat(is_taking)


def _work(new_worker: Callable[[threading.Event], SimpleWorker], stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            new_worker(stopping).work()
        except RedisError as error:
            log.warning("Redis is away: %s", error)
        stopping.wait(1)
