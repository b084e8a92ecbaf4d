"""What the service is measured against."""

import multiprocessing
import os
import sys
import time
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from redis import Redis
from rq import Queue, Worker
from threadpoolctl import threadpool_limits

import chromatell
from chromatell_lab.rig.service import wait_until
from chromatell_server.children import Child, stop
from chromatell_server.local_redis import start_redis
from chromatell_store.machine import usable_cores


class Library:
    """`chromatell.check` on all cores, in warm processes so that no lock of Python's holds it back."""

    def __init__(self, files: list[bytes]) -> None:
        self._files = files
        self._pool = multiprocessing.get_context("spawn").Pool(usable_cores(), _warm_up, [files[0]])
        self.seconds(10 * usable_cores())

    def seconds(self, count: int) -> float:
        start = time.perf_counter()
        self._pool.map(chromatell.check, islice(cycle(self._files), count), chunksize=1)
        return time.perf_counter() - start

    def close(self) -> None:
        self._pool.terminate()


def _warm_up(data: bytes) -> None:
    chromatell.check(data)
    threadpool_limits(1)


def stock_rq_rate(urls: list[str]) -> float:
    """Give the images a second of `rq worker`, one a core. Each job is a fork, which loads the model anew."""
    with TemporaryDirectory() as folder, ExitStack() as stack:
        server, url = start_redis(Path(folder))
        stack.callback(stop, [server])
        wait_until(Path(folder, "redis.sock").exists)
        queue = Queue(connection=Redis.from_url(url))
        command = [sys.executable, "-m", "rq.cli", "worker", "--quiet", "--url", url]
        workers = [
            Child("RQ", command, os.environ | {"OPENBLAS_NUM_THREADS": "1"}) for _ in range(usable_cores())
        ]
        stack.callback(stop, workers)
        wait_until(lambda: Worker.count(queue.connection) == len(workers))
        start = time.perf_counter()
        for image in urls:
            queue.enqueue("chromatell_lab.bench.stock_job.check", image)
        wait_until(lambda: queue.finished_job_registry.count == len(urls), seconds=300)
        return len(urls) / (time.perf_counter() - start)
