"""Jobs run by hand, with real scoring processes."""

import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from unittest.mock import patch

import pytest

from chromatell_lab.rig.service import wait_until
from chromatell_store.cache import PASSING_TTL, Cache, ticket_key
from chromatell_store.checks import DASHBOARD
from chromatell_store.settings import Settings
from chromatell_worker.jobs import Assignment, Checker
from chromatell_worker.scorers import Scorers
from chromatell_worker.spool import new_file
from chromatell_worker.tasks import Fingerprint
from tests.support.pictures import camera_jpeg, encoded, generated_jpeg, photo
from tests.support.queue import checks_on, job_of, take


@pytest.fixture
def checker(redis_url, database_url, model_path):
    stores = {"redis_url": redis_url, "database_url": str(database_url)}
    checker = Checker(Settings(model=model_path, workers=1, fetch_allow="127.0.0.1/32", **stores))
    yield checker
    checker.scorers.close()


def work(checker):
    lease = wait_until(lambda: take(checker.redis, checker.scorers.version))
    checker.check(Assignment(lease, DASHBOARD.name, time.time()), job_of(checker.redis, lease).args[0])
    lease.release()
    return lease.id


def run(checker, url, version=None):
    """Give the closed ticket, and how long it is kept."""
    checks_on(checker.redis, version or checker.scorers.version).check_urls([url], "feed", 0)
    job_id = work(checker)
    return Cache(checker.redis).tickets([job_id])[0], checker.redis.ttl(ticket_key(job_id))


def test_the_same_bytes_under_many_urls_are_scored_once(checker, host):
    data = generated_jpeg(1)
    urls = [host.add(f"/{n}", data, delay=0.1) for n in range(6)]
    with (
        patch.object(Scorers, "run", autospec=True, side_effect=Scorers.run) as scoring,
        ThreadPoolExecutor(6) as pool,
    ):
        tickets = list(pool.map(lambda url: run(checker, url)[0], urls))
    assert [ticket["value"]["verdict"] for ticket in tickets] == ["likely"] * 6
    assert scoring.call_count == 1


def test_standing_in_for_another_model_files_nothing_under_its_version(checker, host):
    url = host.add("/image", generated_jpeg(1))
    ticket, ttl = run(checker, url, "other")
    assert ticket["value"]["model"] == checker.scorers.version
    assert ttl <= PASSING_TTL < run(checker, url)[1]
    assert Cache(checker.redis).judgement(ticket["value"]["sha256"], "other") is None


def test_an_unexpected_fault_is_a_passing_error_that_gives_nothing_away(checker, host):
    with patch.object(Scorers, "run", side_effect=RuntimeError("secret detail")):
        ticket, ttl = run(checker, host.add("/image", camera_jpeg(1)))
    assert ticket["error"]["code"] == "internal"
    assert "secret" not in ticket["error"]["message"]
    assert ttl <= PASSING_TTL


def test_an_uploads_bytes_leave_redis_once_judged(checker, redis):
    data = generated_jpeg(1)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(work, checker)
        assert checks_on(redis).check_upload(data)["verdict"] == "likely"
    assert max(redis.memory_usage(key) or 0 for key in redis.scan_iter()) < len(data) / 10


@pytest.mark.parametrize("retry_after", [lambda: 120, lambda: formatdate(time.time() + 120, usegmt=True)])
def test_a_host_that_asks_for_a_pause_gets_no_request_in_it(checker, host, retry_after):
    busy = host.add("/busy", b"", status=429, headers={"Retry-After": retry_after()})
    codes = [run(checker, url)[0]["error"]["code"] for url in (busy, host.add("/image", camera_jpeg(1)))]
    assert codes == ["host_busy", "host_busy"]
    assert host.hits == {"/busy": 1}


def test_a_senseless_retry_after_pauses_nothing(checker, host):
    for n, value in enumerate(["soon", "-5", "9" * 5000, "Mon, 99 Jan 99999 00:00:00 GMT"]):
        busy = host.add(f"/{n}", b"", status=503, headers={"Retry-After": value})
        assert run(checker, busy)[0]["error"]["code"] == "host_busy"
    assert "value" in run(checker, host.add("/image", camera_jpeg(1)))[0]


def test_one_owners_slow_images_do_not_hold_up_anothers(checker):
    slow, finished = encoded(photo().resize((3000, 2000)), "PNG", compress_level=1), []

    def judge(owner, data):
        with new_file(owner) as file:
            file.write(data)
            checker.scorers.run(Fingerprint(), file, owner, is_urgent=False)
        finished.append(owner)

    with ThreadPoolExecutor(12) as pool:
        for _ in range(8):
            pool.submit(judge, "greedy", slow)
        wait_until(lambda: finished)
        for _ in range(4):
            pool.submit(judge, "modest", encoded(photo().resize((32, 32))))
    assert sorted(finished) == ["greedy"] * 8 + ["modest"] * 4
    assert finished[-2:] == ["greedy", "greedy"]
