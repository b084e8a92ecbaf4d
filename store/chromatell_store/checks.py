"""Ask the workers for checks, and wait for their answers. This is the job's contract."""

import json
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args
from uuid import uuid4

from redis import Redis
from rq import Queue
from rq.queue import EnqueueData
from rq.serializers import JSONSerializer

from chromatell.files import sha256_of
from chromatell.report import Failure, Judgement
from chromatell_store.cache import CHECK_DEADLINE, JUDGEMENT_FORMAT, Cache, Ticket
from chromatell_store.throttle import Allowance

Priority = Literal["user", "feed"]  # in the order that workers take them
QueueName = Priority | Literal["webhooks"]

# Named, not imported, so that the API process never loads the model.
CHECK_URL = "chromatell_worker.jobs.check_url"  # (ticket key, URL)
CHECK_UPLOAD = "chromatell_worker.jobs.check_upload"  # (ticket key)

# A ticket outlives its deadline by more than one fetch, so that a job that starts late has no twin.
_PENDING_TTL = CHECK_DEADLINE + 25
LOST = Failure(code="check_timeout", message="No worker finished this check in time. Try again shortly.")


@dataclass(frozen=True)
class Pending:
    job_id: str


@dataclass(frozen=True)
class Failed:
    error: Failure


Outcome = Judgement | Failed | Pending


def queues(redis: Redis) -> dict[QueueName, Queue]:
    names: tuple[QueueName, ...] = (*get_args(Priority), "webhooks")
    return {name: Queue(name, connection=redis, serializer=JSONSerializer) for name in names}


def job_for(function: str, arguments: tuple[object, ...], job_id: str | None = None) -> EnqueueData:
    return Queue.prepare_data(
        function,
        arguments,
        job_id=job_id,
        description=function,  # RQ's own would put the URL, which may be a secret, in its logs.
        ttl=CHECK_DEADLINE,
        timeout=CHECK_DEADLINE,
        result_ttl=0,
        failure_ttl=CHECK_DEADLINE,
    )


class Checks:
    def __init__(self, redis: Redis, model_version: str) -> None:
        self._redis = redis
        self._cache = Cache(redis)
        self._queues = queues(redis)
        # With the version in the key, a new model is asked at once, not when the old tickets expire.
        self._prefix = f"chromatell:ticket:{JUDGEMENT_FORMAT}:{model_version}"

    def check_urls(
        self, urls: list[str], priority: Priority, wait: float, allowance: Allowance | None = None
    ) -> list[Outcome]:
        keys = [f"{self._prefix}:url:{sha256_of(url.encode())}" for url in urls]
        url_of = dict(zip(keys, urls, strict=True))
        outcomes = self._check(
            list(url_of), CHECK_URL, lambda key: (key, url_of[key]), priority, wait, allowance
        )
        return [outcomes[key] for key in keys]

    def check_upload(self, data: bytes, allowance: Allowance | None = None) -> Outcome:
        def hand_over(key: str) -> tuple[str]:
            self._cache.hold_upload(key, data)
            return (key,)

        key = f"{self._prefix}:upload:{sha256_of(data)}"
        return self._check([key], CHECK_UPLOAD, hand_over, "user", math.inf, allowance)[key]

    def _check(
        self,
        keys: list[str],
        function: str,
        job_arguments: Callable[[str], tuple[str, ...]],
        priority: Priority,
        wait: float,
        allowance: Allowance | None,
    ) -> dict[str, Outcome]:
        known = self._look_up(keys)
        if priority == "user":
            self._promote([outcome.job_id for outcome in known.values() if isinstance(outcome, Pending)])
        new = [key for key in keys if key not in known]
        # What fits is queued even if the rest is refused, or a batch larger than the limit would never pass.
        granted = allowance.take(len(new)) if allowance and new else len(new)
        new_jobs = {key: uuid4().hex for key in new[:granted]}
        jobs = [job_for(function, job_arguments(key), new_jobs[key]) for key in self._claim(new_jobs)]
        if jobs:
            self._queues[priority].enqueue_many(jobs)
        if allowance and granted < len(new):
            raise allowance.refusal()
        return self._await(known | {key: Pending(job_id) for key, job_id in new_jobs.items()}, wait)

    def _look_up(self, keys: list[str]) -> dict[str, Outcome]:
        """Give the outcome so far of each key that Redis knows."""
        tickets: dict[str, Ticket] = {
            key: ticket for key, ticket in zip(keys, self._cache.read(keys), strict=True) if ticket
        }
        pointers = [ticket["judgement"] for ticket in tickets.values() if "judgement" in ticket]
        judgements = dict(zip(pointers, self._cache.read(pointers), strict=True))
        outcomes: dict[str, Outcome] = {}
        for key, ticket in tickets.items():
            if "error" in ticket:
                outcomes[key] = Failed(ticket["error"])
            elif "job" in ticket:
                outcomes[key] = Pending(ticket["job"]) if time.time() < ticket["deadline"] else Failed(LOST)
            elif judgement := judgements[ticket["judgement"]]:
                outcomes[key] = judgement
            else:  # Redis evicted the judgement, so the check has to run again.
                self._redis.delete(key)
        return outcomes

    def _claim(self, job_ids: dict[str, str]) -> list[str]:
        """Open tickets, and give the keys of those that no other client opened first."""
        pipeline = self._redis.pipeline(transaction=False)
        for key, job_id in job_ids.items():
            ticket = Ticket(job=job_id, deadline=time.time() + CHECK_DEADLINE)
            pipeline.set(key, json.dumps(ticket), nx=True, ex=_PENDING_TTL)
        return [key for key, opened in zip(job_ids, pipeline.execute(), strict=True) if opened]

    def _promote(self, job_ids: list[str]) -> None:
        """Move jobs that still wait in the feed queue, now that a person waits for them."""
        for job_id in job_ids:
            if self._queues["feed"].remove(job_id):
                self._queues["user"].push_job_id(job_id)

    def _await(self, outcomes: dict[str, Outcome], wait: float) -> dict[str, Outcome]:
        def pending() -> list[str]:
            return [key for key, outcome in outcomes.items() if isinstance(outcome, Pending)]

        if not wait or not pending():
            return outcomes
        end = time.monotonic() + min(wait, CHECK_DEADLINE + 1)
        with self._redis.pubsub() as news:  # type: ignore[no-untyped-call]
            news.subscribe(*pending())
            # The subscriptions' confirmations count as news too, so a ticket closed just before is seen.
            while pending() and (left := end - time.monotonic()) > 0:
                news.get_message(timeout=min(left, 1))
                while news.get_message():
                    pass
                outcomes |= self._look_up(pending())
        return outcomes
