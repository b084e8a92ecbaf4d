"""Verdicts and checks in Redis. All of it may be lost, and all of it expires.

A ticket stands for one URL or upload: pending, then done or failed. A done ticket only points at a
judgement, which is kept much longer: a URL's content can change, but a hash's cannot.
"""

import json
from collections.abc import Sequence
from itertools import islice
from typing import Any, TypedDict, cast

from redis import Redis
from redis.lock import Lock

from chromatell.errors import SetupError
from chromatell.report import Failure, Judgement

# Part of the keys. Raise it when the same model would judge a file differently, or in another shape.
JUDGEMENT_FORMAT = 3
CHECK_DEADLINE = 60  # seconds from asking until a check counts as lost
DONE_TTL = 10 * 60
JUDGEMENT_TTL = 7 * 24 * 3600
LASTING_FAILURE_TTL = 60
PASSING_FAILURE_TTL = 10
PASSING_FAILURES = frozenset({"unreachable", "timeout", "host_busy", "check_timeout", "internal"})
_SCAN_STEP = 5000


class Ticket(TypedDict, total=False):
    job: str  # while pending: the RQ job's id
    deadline: float  # while pending: Unix time
    judgement: str  # when done: the judgement's key
    error: Failure  # when failed


def connect(url: str | None) -> Redis:
    if not url:
        raise SetupError("CHROMATELL_REDIS_URL: name the Redis that the API and the workers share.")
    # Each waiting client holds a connection, so the pool must not be the limit.
    return Redis.from_url(url, socket_connect_timeout=5, socket_timeout=10, max_connections=1000)


def judgement_key(sha256: str, model: str) -> str:
    return f"chromatell:judgement:{JUDGEMENT_FORMAT}:{model}:{sha256}"


class Cache:
    def __init__(self, redis: Redis) -> None:
        self.redis = redis

    def read(self, keys: Sequence[str]) -> list[Any]:
        values = cast(list[bytes | None], self.redis.mget(keys)) if keys else []
        return [value and json.loads(value) for value in values]

    def judgement(self, sha256: str, model: str) -> Judgement | None:
        return cast(Judgement | None, self.read([judgement_key(sha256, model)])[0])

    def scoring_lock(self, sha256: str, model: str) -> Lock:
        """Hold this from looking a judgement up until storing it, so that equal bytes are scored once."""
        name = f"chromatell:scoring:{model}:{sha256}"
        return Lock(self.redis, name, timeout=CHECK_DEADLINE, sleep=0.02, raise_on_release_error=False)

    def finish(self, ticket_key: str, judgement: Judgement) -> None:
        key = judgement_key(judgement["sha256"], judgement["model"])
        self.redis.set(key, json.dumps(judgement), ex=JUDGEMENT_TTL)
        self._close(ticket_key, Ticket(judgement=key), DONE_TTL)

    def fail(self, ticket_key: str, failure: Failure) -> None:
        ttl = PASSING_FAILURE_TTL if failure["code"] in PASSING_FAILURES else LASTING_FAILURE_TTL
        self._close(ticket_key, Ticket(error=failure), ttl)

    def hold_upload(self, ticket_key: str, data: bytes) -> None:
        self.redis.set(f"{ticket_key}:bytes", data, ex=CHECK_DEADLINE)

    def take_upload(self, ticket_key: str) -> bytes | None:
        return cast(bytes | None, self.redis.getdel(f"{ticket_key}:bytes"))

    def forget(self, sha256: str) -> None:
        """Drop every model's judgement of a file, and the tickets that point at them."""
        for key in self.redis.scan_iter(f"chromatell:judgement:*:{sha256}", count=_SCAN_STEP):
            self.redis.delete(key)
        tickets = self.redis.scan_iter("chromatell:ticket:*[^s]", count=_SCAN_STEP)  # not uploads' `:bytes`
        while keys := list(islice(tickets, _SCAN_STEP)):
            for key, ticket in zip(keys, self.read(keys), strict=True):
                if ticket and ticket.get("judgement", "").endswith(sha256):
                    self.redis.delete(key)

    def _close(self, ticket_key: str, ticket: Ticket, ttl: int) -> None:
        """Store the ticket, and wake those who wait on the channel of the same name."""
        self.redis.set(ticket_key, json.dumps(ticket), ex=ttl)
        self.redis.publish(ticket_key, "")
