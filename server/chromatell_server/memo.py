"""What this process has lately read from the stores, so that a popular image costs no look-up.

Every change that a person makes is announced in Redis before it is answered, and ends all processes' memos.
Should Redis miss the announcement, a memo still ends within seconds.
"""

import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from redis import Redis, RedisError

from chromatell_store.keys import Holder
from chromatell_store.ledger import Mark

_SECONDS = 5
_MOST_ANSWERS = 5000
_LAST_CHANGE = "chromatell:last-change"


class Answer(NamedTuple):
    """One result, with what it counts as."""

    json: bytes
    marks: list[Mark]
    is_done: bool


@dataclass(frozen=True)
class Memo:
    last_change: object
    end: float
    holders: dict[str, Holder] = field(default_factory=dict)  # by key
    answers: dict[str, Answer] = field(default_factory=dict)  # by URL


class Memos:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._memo = Memo(None, 0)

    def current(self) -> Memo:
        """Take it before reading what goes into it, so that a change in between ends it."""
        last_change, memo = self._redis.get(_LAST_CHANGE), self._memo
        if (
            memo.last_change != last_change
            or memo.end < time.monotonic()
            or len(memo.answers) > _MOST_ANSWERS
        ):
            self._memo = memo = Memo(last_change, time.monotonic() + _SECONDS)
        return memo

    def announce_change(self) -> None:
        with suppress(RedisError):  # The change is made, and must not seem to have failed.
            self._redis.set(_LAST_CHANGE, secrets.token_hex(8), ex=2 * _SECONDS)
