"""RQ workers that live in threads. None forks, which keeps the models warm."""

import logging
import os
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from redis import Redis, RedisError
from rq import Queue, SimpleWorker, worker_registration
from rq.exceptions import NoSuchJobError
from rq.job import Job
from rq.serializers import JSONSerializer
from rq.timeouts import TimerDeathPenalty

from chromatell_store.logs import request_id
from chromatell_store.news import listen
from chromatell_store.schedule import WORK_CHANNEL, Lease, Priority, Schedule, WorkerCard
from chromatell_worker.jobs import Assignment, assignment
from chromatell_worker.scorers import Scorers

log = logging.getLogger(__name__)

# Enough that a core never waits for a host, and few enough that the queue, not the worker, holds a backlog.
_JOBS_A_CORE = 12
_SLOW_FETCH = 0.5  # seconds after which a fetch no longer counts among those
_MOST_JOBS: dict[Priority, int] = {"feed": 400, "user": 450}


class ThreadWorker(SimpleWorker):
    """Takes jobs from one of RQ's plain queues, and leaves signals to the main thread."""

    death_penalty_class = TimerDeathPenalty
    max_connection_wait_time = 2  # RQ would back off for up to a minute after Redis was away.

    def __init__(self, redis: Redis, queues: list[Queue], stopping: threading.Event) -> None:
        super().__init__(queues, connection=redis, serializer=JSONSerializer, worker_ttl=15)
        self._stopping = stopping

    def dequeue_job_and_maintain_ttl(
        self, timeout: int | None, max_idle_time: int | None = None
    ) -> tuple[Job, Queue] | None:
        while not self._stopping.is_set():
            if work := self._next_job():
                return work
        return None

    def _next_job(self) -> tuple[Job, Queue] | None:
        return super().dequeue_job_and_maintain_ttl(timeout=1, max_idle_time=1)

    def bootstrap(self, *_: object, **__: object) -> None:
        """RQ's own would add log handlers, and listen for remote commands that signal the whole process."""
        self.register_birth()  # type: ignore[no-untyped-call]

    def _install_signal_handlers(self) -> None:
        pass


class Hand:
    """The jobs that a process has taken, each in a thread of its own."""

    def __init__(self, redis: Redis, scorers: Scorers) -> None:
        self.redis = redis
        self.schedule = Schedule(redis)
        self._scorers = scorers
        self._leases: dict[Lease, float] = {}  # with when each was taken
        self._threads = ThreadPoolExecutor(max(_MOST_JOBS.values()))
        self._changed = threading.Event()
        listen(redis, WORK_CHANNEL, lambda _: self._changed.set())

    def __len__(self) -> int:
        return len(self._leases)

    def take(self) -> Lease | None:
        """Wait a moment if there is nothing to take, or no room for it."""
        self._changed.clear()
        lease = self.schedule.take(self._open_lanes(), self._scorers.version, self._changed.set)
        if lease is None:
            self._changed.wait(0.2)  # Slots that other workers free, and pauses that end, are not announced.
        return lease

    def start(self, job: Job, lease: Lease) -> None:
        self._leases[lease] = time.monotonic()
        self._threads.submit(self._perform, job, lease)

    def beat(self, is_taking: bool) -> None:
        scorers = self._scorers
        card = WorkerCard(
            machine=socket.gethostname(), pid=os.getpid(), cores=scorers.count, model=scorers.version
        )
        self.schedule.beat(card, list(self._leases), is_taking)

    def _open_lanes(self) -> list[Priority]:
        leases, slow_before = self._leases.copy(), time.monotonic() - _SLOW_FETCH
        brisk = sum(not lease.is_fetching or taken > slow_before for lease, taken in leases.items())
        lanes: list[Priority] = ["user", "feed"] if brisk < _JOBS_A_CORE * self._scorers.count else ["user"]
        return [lane for lane in lanes if len(leases) < _MOST_JOBS[lane]]

    def _perform(self, job: Job, lease: Lease) -> None:
        try:
            request_id.set(job.meta["request_id"])
            assignment.set(Assignment(lease, job.meta["owner"], job.meta["asked"]))
            job.perform()
            lease.release()
        except RedisError as error:  # The lease will lapse.
            log.warning("Redis is away: %s", error)
        except Exception:
            log.exception("A job failed")
        finally:
            del self._leases[lease]
            self._changed.set()


class CheckWorker(ThreadWorker):
    """Takes jobs as the schedule orders them, and runs many at once.

    Leases stand in for RQ's registry of started jobs, which would keep a killed worker's URLs for minutes.
    """

    def __init__(self, hand: Hand, stopping: threading.Event) -> None:
        super().__init__(hand.redis, list(hand.schedule.lanes.values()), stopping)
        self._hand = hand
        self._next_beat = 0.0

    def _next_job(self) -> tuple[Job, Queue] | None:
        try:
            self.heartbeat()
            if lease := self._hand.take():
                self._lease = lease
                try:
                    job = Job.fetch(lease.id, self.connection, JSONSerializer)
                except NoSuchJobError:
                    lease.release()
                else:
                    return job, self._hand.schedule.lanes[lease.lane]
        except RedisError as error:
            log.warning("Redis is away: %s", error)
            self._stopping.wait(1)
        return None

    def execute_job(self, job: Job, queue: Queue) -> None:
        self._hand.start(job, self._lease)

    def heartbeat(self, *_: object, **__: object) -> None:
        """Once a second, and in full, since Redis may have forgotten this worker."""
        if time.monotonic() >= self._next_beat:
            self._next_beat = time.monotonic() + 1
            with self.connection.pipeline() as transaction:
                transaction.hset(self.key, mapping=self.serialize())
                super().heartbeat(pipeline=transaction)
                worker_registration.register(self, transaction)
                transaction.execute()
