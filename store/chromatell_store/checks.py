"""Ask the workers for checks, and wait for their answers. This is the job's contract.

Those who ask also heal: a pending job that is neither queued nor leased, whatever lost it, is queued again.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, cast

from redis import Redis
from rq import Queue
from rq.queue import EnqueueData
from rq.serializers import JSONSerializer

from chromatell.files import sha256_of
from chromatell.report import Failure, Judgement
from chromatell_store.cache import CHECK_DEADLINE, JUDGEMENT_FORMAT, Cache, Ticket
from chromatell_store.meter import Meter
from chromatell_store.news import TicketNews
from chromatell_store.schedule import MAX_URL_LENGTH, Order, Priority, Schedule
from chromatell_store.throttle import Allowance

QueueName = Priority | Literal["webhooks"]

CHECK = "chromatell_worker.jobs.check"  # (URL, or None for an upload)
LOST = Failure(code="check_timeout", message="No worker finished this check in time. Try again shortly.")
SHED = Failure(code="overloaded", message="The server has too many images to check. Try again shortly.")


@dataclass(frozen=True)
class Pending:
    pass


@dataclass(frozen=True)
class Failed:
    error: Failure


Outcome = Judgement | Failed | Pending


@dataclass(frozen=True)
class Asker:
    name: str
    new_images: Allowance | None = None
    haste: Allowance | None = None  # how many of its `user` checks go before all feeds
    has_left: Callable[[], bool] = lambda: False


DASHBOARD = Asker("dashboard")


def queues(redis: Redis) -> dict[QueueName, Queue]:
    lanes = Schedule(redis).lanes
    webhooks = Queue("webhooks", connection=redis, serializer=JSONSerializer)
    return {"user": lanes["user"], "feed": lanes["feed"], "webhooks": webhooks}


def job_for(function: str, arguments: tuple[object, ...]) -> EnqueueData:
    """A job for the `webhooks` queue, which is a plain one of RQ's."""
    return Queue.prepare_data(
        function,
        arguments,
        ttl=CHECK_DEADLINE,
        timeout=CHECK_DEADLINE,
        result_ttl=0,
        failure_ttl=CHECK_DEADLINE,
    )


class Checks:
    def __init__(self, redis: Redis, model_version: str, queue_limit: int, meter: Meter) -> None:
        self._meter = meter
        self.schedule = Schedule(redis)
        self._cache = Cache(redis)
        self._news = TicketNews(redis)
        self._version, self._queue_limit = model_version, queue_limit

    def check_urls(
        self, urls: Sequence[str], priority: Priority, wait: float, asker: Asker = DASHBOARD
    ) -> list[Outcome]:
        # One character too many is enough for a worker to refuse it.
        orders = [Order(self._id(f"url {url}"), CHECK, url[: MAX_URL_LENGTH + 1]) for url in urls]
        outcomes = self._settle({order.id: order for order in orders}, priority, wait, asker)
        return [outcomes[order.id] for order in orders]

    def check_upload(self, data: bytes, asker: Asker = DASHBOARD) -> Judgement | Failed:
        return self.see_through(Order(self._id(f"upload {sha256_of(data)}"), CHECK, data), asker)

    def see_through(self, order: Order, asker: Asker) -> Judgement | Failed:
        outcome = self._settle({order.id: order}, "user", CHECK_DEADLINE, asker)[order.id]
        return Failed(LOST) if isinstance(outcome, Pending) else outcome

    def _id(self, subject: str) -> str:
        # With the version in it, a new model is asked at once, not when the old tickets expire.
        return sha256_of(f"{JUDGEMENT_FORMAT} {self._version} {subject}".encode())

    def _settle(
        self, orders: dict[str, Order], priority: Priority, wait: float, asker: Asker
    ) -> dict[str, Outcome]:
        end = time.monotonic() + min(wait, CHECK_DEADLINE + 1)
        outcomes = self._look_up(list(orders))
        self._renew([orders[job_id] for job_id in _pending(outcomes)], priority, asker, may_promote=True)
        new = [order for order in orders.values() if order.id not in outcomes]
        # What fits is queued even if the rest is refused, or a batch larger than the limit would never pass.
        granted = asker.new_images.take(len(new)) if asker.new_images and new else len(new)
        outcomes |= {order.id: Pending() for order in new} | self._queue(new[:granted], priority, asker)
        if asker.new_images and granted < len(new):
            raise asker.new_images.refusal()
        if not wait or not _pending(outcomes):
            return outcomes
        with self._news.waiter(_pending(outcomes)) as waiter:
            while True:
                outcomes |= self._look_up(_pending(outcomes))
                pending, left = _pending(outcomes), end - time.monotonic()
                if not pending or left <= 0 or asker.has_left():
                    return outcomes
                if not waiter.wait(pending, min(left, 1)):
                    self._renew([orders[job_id] for job_id in pending], priority, asker, may_promote=False)

    def _look_up(self, job_ids: list[str]) -> dict[str, Outcome]:
        """Give the outcome so far of each job that Redis knows."""
        tickets = zip(job_ids, self._cache.tickets(job_ids), strict=True)
        return {job_id: _outcome(ticket) for job_id, ticket in tickets if ticket}

    def _renew(self, orders: list[Order], priority: Priority, asker: Asker, may_promote: bool) -> None:
        if orders:
            to_queue = {"lost", "feed"} if may_promote and priority == "user" else {"lost"}
            states = zip(orders, self.schedule.renew(orders, self._version), strict=True)
            self._queue([order for order, state in states if state in to_queue], priority, asker)

    def _queue(self, orders: list[Order], priority: Priority, asker: Asker) -> dict[str, Outcome]:
        """Give the outcomes of those that found no room."""
        hasty = 0
        if orders and priority == "user":
            hasty = asker.haste.take(len(orders)) if asker.haste else len(orders)
        parts: dict[Priority, list[Order]] = {"user": orders[:hasty], "feed": orders[hasty:]}
        # A key's `user` checks take turns apart from its feed, so they never wait behind all of it.
        owner = f"{asker.name} {priority}"
        shed = [
            job_id
            for lane, part in parts.items()
            if part
            for job_id in self.schedule.push(part, self._version, lane, owner, self._queue_limit)
        ]
        for job_id in shed:
            self._cache.fail(job_id, SHED)
            self._meter.count("shed")
        return {order.id: Failed(SHED) for order in orders if order.id in shed}


def _pending(outcomes: dict[str, Outcome]) -> list[str]:
    return [job_id for job_id, outcome in outcomes.items() if isinstance(outcome, Pending)]


def _outcome(ticket: Ticket) -> Outcome:
    if "deadline" in ticket:
        return Pending() if time.time() < ticket["deadline"] else Failed(LOST)
    return Failed(ticket["error"]) if "error" in ticket else cast(Judgement, ticket["value"])
