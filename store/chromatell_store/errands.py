"""One-off jobs that a person waits for. They keep the API from decoding a stranger's file."""

import json
import time
from typing import Any, cast
from uuid import uuid4

from redis import Redis

from chromatell.errors import CheckError
from chromatell.report import Failure
from chromatell_store.cache import CHECK_DEADLINE, Cache
from chromatell_store.checks import LOST, job_for, queues

KEEP = "chromatell_worker.jobs.keep"  # (errand key, SHA-256, URL or None)
FINGERPRINT = "chromatell_worker.jobs.fingerprint"  # (errand key)


class Errands:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def keep(self, sha256: str, source: str | bytes) -> None:
        """Record an image with its pixels, flagged or not, if the URL or file does have this hash."""
        if isinstance(source, str):
            self._run(KEEP, None, sha256, source)
        else:
            self._run(KEEP, source, sha256, None)

    def fingerprint(self, data: bytes) -> int:
        """Give a file's perceptual hash, and keep nothing."""
        return int(self._run(FINGERPRINT, data))

    def reply(self, key: str, value: object = None, error: Failure | None = None) -> None:
        transaction = self._redis.pipeline()
        transaction.rpush(key, json.dumps({"value": value, "error": error}))
        transaction.expire(key, CHECK_DEADLINE)
        transaction.execute()

    def _run(self, function: str, upload: bytes | None, *arguments: object) -> Any:
        key = f"chromatell:errand:{uuid4().hex}"
        if upload is not None:
            Cache(self._redis).hold_upload(key, upload)
        queues(self._redis)["user"].enqueue_many([job_for(function, (key, *arguments))])
        end = time.monotonic() + CHECK_DEADLINE
        while time.monotonic() < end:
            if popped := cast(tuple[bytes, bytes] | None, self._redis.blpop([key], timeout=2)):
                reply = json.loads(popped[1])
                if reply["error"]:
                    raise CheckError(**reply["error"])
                return reply["value"]
        raise CheckError(**LOST)
