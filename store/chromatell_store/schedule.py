"""Which RQ job runs next: `user` before `feed`, owners in turn, and none that its host has no room for.

RQ's own lists are first in, first out, so the order is kept by `schedule.lua`. Nothing in it needs
cleaning up: a job lasts while someone asks for it, and a lease while its worker beats.
"""

import json
import socket
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Literal, TypedDict
from urllib.parse import urlsplit

from redis import Redis
from rq import Queue
from rq.job import Job
from rq.serializers import JSONSerializer

from chromatell.errors import CheckError
from chromatell.files import sha256_of
from chromatell_store.cache import CHECK_DEADLINE, JUDGEMENT_FORMAT, Ticket, ticket_key, upload_key
from chromatell_store.logs import request_id

Priority = Literal["user", "feed"]  # in the order that workers take them
State = Priority | Literal["running", "closed", "lost"]

MAX_URL_LENGTH = 8192
WANTED_SECONDS = 15  # a queued job is dropped this long after it was last asked for
LEASE_SECONDS = 8  # a job counts as lost this long after its worker's last beat
# Fetches from one host at once, by all workers. A host that stalls the feed leaves room for a person.
HOST_SLOTS: dict[Priority, int] = {"feed": 16, "user": 20}
LONGEST_PAUSE = 600  # whatever a host's Retry-After says, since one URL's answer stops all of the host's
WORK_CHANNEL = "chromatell:work"
_LANE = f"chromatell:lane:{JUDGEMENT_FORMAT}:"
_NO_HOST = "-"
_CONSTANTS = {
    "HOST_SLOTS": HOST_SLOTS,
    "JOB": Job.redis_job_namespace_prefix,
    "LANE": _LANE,
    "LEASE_SECONDS": LEASE_SECONDS,
    "NO_HOST": _NO_HOST,
    "SHORT_PAUSE": 10,
    "TICKET": ticket_key(""),
    "TICKET_SECONDS": CHECK_DEADLINE + 25,  # so that those who poll get to hear of the deadline
    "WANTED_SECONDS": WANTED_SECONDS,
    "WORKERS": f"chromatell:workers:{JUDGEMENT_FORMAT}",
    "WORK_CHANNEL": WORK_CHANNEL,
}
_SCRIPT = "".join(
    [
        *(f"local {name} = cjson.decode('{json.dumps(value)}') " for name, value in _CONSTANTS.items()),
        "local step, args = ARGV[1], cjson.decode(ARGV[2]) ",
        files(__package__).joinpath("schedule.lua").read_text(),
    ]
)


@dataclass(frozen=True)
class Order:
    """A job to be queued. Equal work has an equal id, and so is queued once."""

    id: str
    function: str  # named, not imported, so that the API process never loads the model
    source: str | bytes  # a URL, or a file
    arguments: tuple[str, ...] = ()

    @property
    def url(self) -> str | None:
        return self.source if isinstance(self.source, str) else None


class WorkerCard(TypedDict):
    machine: str
    pid: int
    cores: int
    model: str


class Lane(Queue):
    """The RQ queue of one priority."""

    @property
    def count(self) -> int:
        return self.connection.zcard(_LANE + self.name)


class Schedule:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._script = redis.register_script(_SCRIPT)
        self.lanes = {name: Lane(name, connection=redis, serializer=JSONSerializer) for name in HOST_SLOTS}

    def push(
        self, orders: Sequence[Order], version: str, lane: Priority, owner: str, limit: int
    ) -> list[str]:
        """Give the ids of the jobs, these or others, that were shed to keep the queue within `limit`."""
        transaction = self._redis.pipeline()
        for order in orders:
            if order.url is None:
                transaction.set(upload_key(order.id), order.source, ex=CHECK_DEADLINE)
            job = self.lanes[lane].create_job(
                order.function,
                (order.url, *order.arguments),
                job_id=order.id,
                description=order.function,  # RQ's own would put the URL, which may be a secret, in its logs.
                meta={"owner": owner, "request_id": request_id.get(), "asked": time.time()},
            )
            transaction.hset(job.key, mapping=job.to_dict())
            transaction.expire(job.key, WANTED_SECONDS)
        transaction.execute()
        ticket = json.dumps(Ticket(deadline=time.time() + CHECK_DEADLINE))
        entries = _entries(orders, version)
        shed = self.step("push", entries=entries, lane=lane, owner=owner, limit=limit, ticket=ticket)
        return [job_id.decode() for job_id in shed]

    def renew(self, orders: Sequence[Order], version: str) -> list[State]:
        return [state.decode() for state in self.step("renew", entries=_entries(orders, version))]

    def take(self, lanes: Sequence[Priority], version: str, on_leaving: Callable[[], None]) -> "Lease | None":
        """A job for another model is taken only while no worker has that model."""
        if not (taken := self.step("take", lanes=lanes, version=version)):
            return None
        job_id, host, wanted_version = taken[0].decode().split()
        return Lease(self, job_id, taken[1].decode(), wanted_version, host, on_leaving)

    def beat(self, worker: WorkerCard, leases: Collection["Lease"], is_taking: bool) -> None:
        jobs = {lease.id: lease.host for lease in leases}
        self.step("beat", worker=json.dumps(worker), jobs=jobs, is_taking=is_taking)

    def workers(self) -> list[WorkerCard]:
        return [json.loads(card) for card in self.step("workers")]

    def pids_here(self) -> set[int]:
        return {card["pid"] for card in self.workers() if card["machine"] == socket.gethostname()}

    def step(self, name: str, **arguments: object) -> Any:
        return self._script(args=[name, json.dumps(arguments)])


@dataclass(eq=False)
class Lease:
    """A worker's hold on a job, and on a slot at the host that it fetches from."""

    schedule: Schedule
    id: str
    lane: Priority
    version: str  # of the model that was asked for
    host: str
    on_leaving: Callable[[], None]  # the host, which frees a slot

    @property
    def is_fetching(self) -> bool:
        return self.host != _NO_HOST

    def visit(self, url: str, seconds: float) -> None:
        """Wait for a slot at a URL's host, since a redirect may lead to another."""
        host, end = _host_of(url), time.monotonic() + seconds
        while wait := self.schedule.step("visit", id=self.id, lane=self.lane, host=host, last_host=self.host):
            if time.monotonic() + max(wait, 1) > end:
                raise CheckError("host_busy", "The image's host is busy, or has asked for a pause.")
            time.sleep(0.1)
        self.host = host

    def pause_host(self, seconds: int) -> None:
        self.schedule.step("pause", host=self.host, seconds=min(seconds, LONGEST_PAUSE))

    def leave_host(self) -> None:
        host, self.host = self.host, _NO_HOST
        self.schedule.step("leave", id=self.id, host=host)
        self.on_leaving()

    def release(self) -> None:
        self.schedule.step("release", id=self.id, host=self.host)


def _entries(orders: Sequence[Order], version: str) -> list[str]:
    return [f"{order.id} {_host_of(order.url) if order.url else _NO_HOST} {version}" for order in orders]


def _host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        port = "" if parts.port in (None, 80, 443) else parts.port
    except ValueError:  # Its job will say so.
        return _NO_HOST
    return sha256_of(f"{(parts.hostname or '').rstrip('.')}:{port}".encode())[:16]
