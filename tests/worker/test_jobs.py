import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest

from chromatell.detector import Detector
from chromatell.files import SHIPPED_MODEL
from chromatell_store.cache import PASSING_FAILURE_TTL, Cache
from chromatell_store.checks import Checks
from chromatell_store.settings import Settings
from chromatell_worker import jobs
from chromatell_worker.process import ThreadWorker
from tests.support.pictures import camera_jpeg, generated_jpeg


@pytest.fixture
def make_checker(redis_url, database_url, model_path):
    def make(model=model_path):
        stores = {"redis_url": redis_url, "database_url": str(database_url)}
        return jobs.Checker(Settings(model=model, fetch_allow="127.0.0.1/32", **stores))

    return make


@pytest.fixture
def judge():
    """Counts scorings, which still run."""
    with patch.object(Detector, "judge", autospec=True, side_effect=Detector.judge) as spy:
        yield spy


def test_the_same_bytes_under_many_urls_are_scored_once_across_workers(make_checker, host, redis, judge):
    data = generated_jpeg(1)
    checkers = [make_checker() for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: checkers[n].check(f"t{n}", host.add(f"/{n}", data, delay=0.1)), range(6)))
    tickets = Cache(redis).read([f"t{n}" for n in range(6)])
    assert len({ticket["judgement"] for ticket in tickets}) == 1
    assert judge.call_count == 1


def test_another_model_scores_again(make_checker, host, redis, judge):
    url = host.add("/image", generated_jpeg(1))
    make_checker().check("old", url)
    make_checker(SHIPPED_MODEL).check("new", url)
    cache = Cache(redis)
    old, new = cache.read([ticket["judgement"] for ticket in cache.read(["old", "new"])])
    assert old["model"] != new["model"]
    assert judge.call_count == 2


def test_an_unexpected_fault_is_a_passing_error_that_gives_nothing_away(make_checker, host, redis, judge):
    judge.side_effect = RuntimeError("secret detail")
    make_checker().check("ticket", host.add("/image", camera_jpeg(1)))
    [ticket] = Cache(redis).read(["ticket"])
    assert ticket["error"]["code"] == "internal"
    assert "secret" not in ticket["error"]["message"]
    assert redis.ttl("ticket") <= PASSING_FAILURE_TTL


def test_an_uploads_bytes_leave_redis_once_judged(make_checker, redis):
    Cache(redis).hold_upload("ticket", generated_jpeg(1))
    make_checker().check("ticket", None)
    assert sorted(key.split(b":")[:2] for key in redis.scan_iter()) == [
        [b"chromatell", b"judgement"],
        [b"ticket"],
    ]


def test_a_worker_takes_user_checks_first_and_leaves_nothing_without_expiry(
    make_checker, host, redis, monkeypatch
):
    checker, checks = make_checker(), Checks(redis, "model")
    monkeypatch.setattr(jobs, "checker", lambda: checker)
    a, b, c, d = (host.add(f"/{name}", camera_jpeg(1)) for name in "abcd")
    checks.check_urls([a, b, c], "feed", wait=0)
    checks.check_urls([d, c], "user", wait=0)
    ThreadWorker(redis, ("user", "feed"), threading.Event()).work(max_jobs=4)
    assert [path for path, _ in host.requests] == ["/c", "/d", "/a", "/b"]
    assert [key for key in redis.scan_iter() if redis.ttl(key) < 0] == [b"rq:queues"]
