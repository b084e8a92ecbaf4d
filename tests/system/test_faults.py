"""Each fault strikes real processes in the middle of a run of checks, while a reviewer is at work."""

import resource
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice

import pytest
import requests
from sqlalchemy import create_engine

from chromatell_lab.rig.crowd import Crowd
from chromatell_lab.rig.service import Service, wait_until
from chromatell_store.cache import PASSING_FAILURES, PASSING_TTL, connect
from tests.support.pictures import camera_jpeg, generated_jpeg

pytestmark = pytest.mark.parametrize(
    "count", [60, pytest.param(1000, marks=[pytest.mark.long, pytest.mark.timeout(900)])]
)
VERDICTS = ["likely", "no_signs", "no_signs", "no_signs"]
FILES = [generated_jpeg(1), *map(camera_jpeg, range(3))]


@contextmanager
def run_of_checks(service, redis, host, count, may_fail=False):
    """The block is the fault. It gets the crowd, and the fault is over when it ends."""
    flagged = service.check(*islice(host.gallery(FILES[:1]), 4))
    moderator = service.moderator()
    confirm(moderator, flagged[0])
    urls = list(islice(host.gallery(FILES, delay=0.05), count))
    asked_before = len(host.requests)
    crowd = Crowd(service, urls, batch=10)
    wait_until(lambda: len(host.requests) - asked_before >= count // 4)
    with ThreadPoolExecutor(1) as pool:
        reviews = [pool.submit(confirm, moderator, result) for result in flagged[1:]]
        yield crowd
    outcomes = crowd.outcomes()
    assert len(outcomes) == count
    assert crowd.longest_wait < 60
    failed = [url for url in urls if crowd.results[url]["status"] == "failed"]
    assert set(outcomes) - set(VERDICTS) <= (PASSING_FAILURES - {"internal"} if may_fail else set())
    assert all(
        redis.ttl(key) <= PASSING_TTL for key in redis.keys("chromatell:ticket:*") if is_failed(redis, key)
    )
    print(
        f"{count} checks: {len(failed)} errors, {crowd.refusals} refusals, longest {crowd.longest_wait:.1f} s"
    )
    if count > 100 and failed:  # Asked again, each gets its verdict.
        time.sleep(PASSING_TTL)
        again = Crowd(service, failed)
        again.outcomes()
        crowd.results |= again.results
        failed = []
    assert all(
        crowd.results[url]["verdict"] == VERDICTS[n % 4] for n, url in enumerate(urls) if url not in failed
    )

    assert [review.result() for review in reviews] == [True] * 3
    told = service.check(*(result["url"] for result in flagged), *islice(host.gallery(FILES), 4))
    assert [result["review"]["decision"] for result in told[:4]] == ["ai"] * 4
    assert [result["verdict"] for result in told[4:]] == VERDICTS
    for result in [result for result in crowd.results.values() if result.get("verdict") == "likely"]:
        moderator.look_at(result["sha256"])  # No badge was given without a record to review.


def is_failed(redis, key):
    return any(code.encode() in (redis.get(key) or b"") for code in ("unavailable", "overloaded", "timeout"))


def confirm(moderator, result):
    """Try until the server says that it has the decision."""

    def attempt():
        with suppress(requests.RequestException):
            return bool(moderator.decide("confirm", moderator.look_at(result["sha256"])))

    return wait_until(attempt, 90)


def outlast(crowd, seconds=1.5):
    """Keep a fault up until clients have noticed it, and a little longer."""
    wait_until(lambda: crowd.refusals or any("error" in result for result in list(crowd.results.values())))
    time.sleep(seconds)


def test_workers_killed(deployment, host, count):
    with run_of_checks(deployment, deployment.redis, host, count):
        wait_until(lambda: deployment.redis.keys("chromatell:lease:*"))
        for worker in deployment.workers:
            worker.kill()
        for worker in deployment.workers:
            worker.start()


def test_api_killed(deployment, host, count):
    with run_of_checks(deployment, deployment.redis, host, count) as crowd:
        deployment.api.kill()
        deployment.api.start()
    assert crowd.refusals


def test_redis_restarted(deployment, host, count):
    with run_of_checks(deployment, deployment.redis, host, count) as crowd:
        deployment.redis_server.kill()
        outlast(crowd)
        assert deployment.post("/v1/checks", json={"urls": []}).json()["error"]["code"] == "unavailable"
        assert requests.get(f"{deployment.url}/readyz").status_code == 503
        assert requests.get(f"{deployment.url}/livez").ok
        deployment.redis_server.start()


def test_redis_flushed(deployment, host, count):
    with run_of_checks(deployment, deployment.redis, host, count):
        for _ in range(5):
            deployment.redis.flushall()
            time.sleep(0.1)


@pytest.mark.parametrize("policy", [pytest.param("noeviction", marks=pytest.mark.long), "volatile-lru"])
def test_redis_full(deployment, host, count, policy):
    redis = deployment.redis
    before = redis.config_get("maxmemory", "maxmemory-policy")
    with run_of_checks(deployment, redis, host, count) as crowd:
        try:
            redis.config_set("maxmemory-policy", policy)
            redis.config_set("maxmemory", 1)
            outlast(crowd)
        finally:
            for name, value in before.items():
                redis.config_set(name, value)


def test_database_away(deployment, postgres_server, host, count):
    name = deployment.database_url.database
    with (
        create_engine(postgres_server, isolation_level="AUTOCOMMIT").connect() as server,
        run_of_checks(deployment, deployment.redis, host, count, may_fail=True) as crowd,
    ):
        try:
            server.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            server.exec_driver_sql(
                f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
            )
            outlast(crowd)
            assert requests.get(f"{deployment.url}/healthz").json()["error"]["code"] == "unavailable"
        finally:
            server.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


def test_disk_full(tmp_path, redis_url, model_path, host, count):
    """The service's own processes may write to no file, as on a full disk."""

    def limit_files(size):
        for process in service.processes():
            process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with Service(tmp_path, redis_url=redis_url, model=model_path, fetch_allow="127.0.0.1") as service:
        with run_of_checks(service, connect(redis_url), host, count, may_fail=True) as crowd:
            limit_files(0)
            outlast(crowd)
            [large] = service.check(host.add("/large", FILES[1] + bytes(1 << 20)))
            limit_files(resource.RLIM_INFINITY)
        assert large["error"]["code"] == "overloaded"


def test_an_image_that_kills_its_decoder(deployment, host, count):
    with run_of_checks(deployment, deployment.redis, host, count):
        [result] = deployment.check(host.add("/poison", FILES[1] + b"crash the decoder"), wait=60)
        assert result["error"]["code"] == "decoder_crashed"
    assert [worker.process.poll() for worker in deployment.workers] == [None, None]
