"""Verdicts and checks in Redis. All of it may be lost, and all of it expires.

A ticket stands for one job, such as a URL's check, and has its id: pending, then done or failed.
A judgement is kept much longer than a ticket: a URL's content can change, but a hash's cannot.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, TypedDict, cast

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.lock import Lock
from redis.retry import Retry

from chromatell.errors import CheckError, SetupError
from chromatell.report import Failure, Judgement

# Part of the keys. Raise it when the same model would judge a file differently, or jobs change shape.
JUDGEMENT_FORMAT = 4
CHECK_DEADLINE = 55  # seconds from asking until a check counts as lost
DONE_TTL = 10 * 60
JUDGEMENT_TTL = 7 * 24 * 3600
LASTING_FAILURE_TTL = 60
PASSING_TTL = 10
PASSING_FAILURES = frozenset(
    {"unreachable", "timeout", "host_busy", "check_timeout", "overloaded", "unavailable", "internal"}
    | {"address_refused"}  # A resolver that is cut off may deny that a name exists.
)
CLOSED_CHANNEL = "chromatell:closed"  # carries the id of each ticket that closes
_SCORING_SECONDS = 5  # A killed worker's lock holds others up this long. Past it, bytes are scored twice.
_PIECE = 1 << 20
_SCAN_STEP = 5000


class Ticket(TypedDict, total=False):
    deadline: float  # while pending: Unix time
    value: dict[str, Any]  # when done: for a check, the judgement
    error: Failure  # when failed


def connect(url: str | None) -> Redis:
    if not url:
        raise SetupError("CHROMATELL_REDIS_URL: name the Redis that the API and the workers share.")
    return Redis.from_url(
        url,
        socket_connect_timeout=3,
        socket_timeout=5,
        retry=Retry(NoBackoff(), 1),  # A connection from before a restart fails once.
        max_connections=2000,  # Each thread may need one, so the pool must not be the limit.
    )


def require_answer(redis: Redis) -> Redis:
    try:
        redis.ping()
    except RedisError as error:
        raise SetupError(f"CHROMATELL_REDIS_URL: {error}") from error
    return redis


def ticket_key(job_id: str) -> str:
    return f"chromatell:ticket:{job_id}"


def upload_key(job_id: str) -> str:
    return f"chromatell:upload:{job_id}"


def judgement_key(sha256: str, model: str) -> str:
    return f"chromatell:judgement:{JUDGEMENT_FORMAT}:{model}:{sha256}"


class Cache:
    def __init__(self, redis: Redis) -> None:
        self.redis = redis

    def tickets(self, job_ids: Sequence[str]) -> list[Ticket | None]:
        return self._read([ticket_key(job_id) for job_id in job_ids])

    def judgement(self, sha256: str, model: str) -> Judgement | None:
        return cast(Judgement | None, self._read([judgement_key(sha256, model)])[0])

    def scoring_lock(self, sha256: str, model: str) -> Lock:
        """Hold this from looking a judgement up until storing it, so that equal bytes are scored once."""
        name = f"chromatell:scoring:{model}:{sha256}"
        return Lock(self.redis, name, timeout=_SCORING_SECONDS, sleep=0.02, raise_on_release_error=False)

    def store(self, judgement: Judgement) -> None:
        """It goes under the version that it names itself, whichever was asked for."""
        key = judgement_key(judgement["sha256"], judgement["model"])
        self.redis.set(key, json.dumps(judgement), ex=JUDGEMENT_TTL)

    def finish(self, job_id: str, value: Any, ttl: int = DONE_TTL) -> None:
        self._close(job_id, Ticket(value=value), ttl)

    def fail(self, job_id: str, failure: Failure) -> None:
        ttl = PASSING_TTL if failure["code"] in PASSING_FAILURES else LASTING_FAILURE_TTL
        self._close(job_id, Ticket(error=failure), ttl)

    def upload(self, job_id: str) -> Iterator[bytes]:
        """Give it in pieces, so that many at once take little memory."""
        size = self.redis.strlen(key := upload_key(job_id))
        for start in range(0, size or 1, _PIECE):
            piece = cast(bytes, self.redis.getrange(key, start, start + _PIECE - 1))
            if not piece and not self.redis.exists(key):
                raise CheckError(
                    "check_timeout", "The upload expired before a worker was free. Send it again."
                )
            yield piece

    def forget(self, sha256: str) -> None:
        """Drop every model's judgement of a file, and the tickets that hold one."""
        for key in self.redis.scan_iter(f"chromatell:judgement:*:{sha256}", count=_SCAN_STEP):
            self.redis.delete(key)
        tickets = self.redis.scan_iter(ticket_key("*"), count=_SCAN_STEP)
        while keys := list(islice(tickets, _SCAN_STEP)):
            for key, ticket in zip(keys, self._read(keys), strict=True):
                if ticket and ticket.get("value", {}).get("sha256") == sha256:
                    self.redis.delete(key)

    def _read(self, keys: Sequence[str]) -> list[Any]:
        values = cast(list[bytes | None], self.redis.mget(keys)) if keys else []
        return [value and json.loads(value) for value in values]

    def _close(self, job_id: str, ticket: Ticket, ttl: int) -> None:
        pipeline = self.redis.pipeline(transaction=False)
        pipeline.delete(upload_key(job_id))
        pipeline.set(ticket_key(job_id), json.dumps(ticket), ex=ttl)
        pipeline.publish(CLOSED_CHANNEL, job_id)
        pipeline.execute()
