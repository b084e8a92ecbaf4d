"""Counts and timings for Prometheus. All processes add to one hash in Redis, so one scrape covers them."""

import json
import math
import threading
import time
from collections import Counter
from contextlib import suppress
from typing import Literal, cast

from redis import Redis, RedisError

Tally = Literal["requests", "jobs", "shed", "scorer_restarts"]
Timing = Literal["request", "queue", "fetch", "scoring"]
BUCKETS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, math.inf)  # seconds
_KEY = "chromatell:meter"
_TTL = 24 * 3600


class Meter:
    """Losing Redis resets the counts, which Prometheus takes as it takes a restart."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._amounts: Counter[tuple[object, ...]] = Counter()
        self._lock = threading.Lock()
        threading.Thread(target=self._flush_each_second, daemon=True).start()

    def count(self, name: Tally, *labels: str) -> None:
        with self._lock:
            self._amounts[name, *labels] += 1

    def time(self, name: Timing, seconds: float) -> None:
        with self._lock:
            self._amounts[name, next(bound for bound in BUCKETS if seconds <= bound)] += 1
            self._amounts[name, "microseconds"] += round(max(0, seconds) * 1e6)

    def totals(self) -> Counter[tuple[object, ...]]:
        fields = cast(dict[bytes, bytes], self._redis.hgetall(_KEY))
        return Counter({tuple(json.loads(field)): int(amount) for field, amount in fields.items()})

    def _flush_each_second(self) -> None:
        while True:
            time.sleep(1)
            with self._lock:
                amounts, self._amounts = self._amounts, Counter()
            if amounts:
                with suppress(RedisError), self._redis.pipeline() as transaction:
                    for field, amount in amounts.items():
                        transaction.hincrby(_KEY, json.dumps(field), amount)
                    transaction.expire(_KEY, _TTL)
                    transaction.execute()
