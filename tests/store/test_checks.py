import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from chromatell.errors import CheckError
from chromatell_lab.rig.service import wait_until
from chromatell_store.cache import CHECK_DEADLINE, Cache
from chromatell_store.checks import Asker, Pending, queues
from tests.support.queue import checks_on, drain, job_of, take

URL = "https://images.test/a.jpg?signature=secret"
JUDGEMENT = {"sha256": "a" * 64, "verdict": "unsure", "score": 0.5, "evidence": [], "model": "one"}


@pytest.fixture
def checks(redis):
    return checks_on(redis)


def finish(redis):
    lease = take(redis)
    Cache(redis).finish(lease.id, JUDGEMENT)
    lease.release()


def test_asking_again_or_at_once_queues_nothing_twice(checks, redis):
    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(lambda _: checks.check_urls([URL, URL], "feed", 0), range(60)))
    assert answers == [[Pending(), Pending()]] * 60
    job = job_of(redis, take(redis))
    assert job.args[0] == URL
    assert "secret" not in job.description
    checks.check_urls([URL], "user", 0)
    assert take(redis) is None


def test_waiting_clients_get_the_answer_over_one_subscription(checks, redis):
    checks.check_urls([URL], "feed", 0)
    threading.Timer(0.5, finish, [redis]).start()
    with ThreadPoolExecutor(30) as pool:
        answers = list(pool.map(lambda _: checks.check_urls([URL], "feed", wait=30), range(30)))
    assert answers == [[JUDGEMENT]] * 30
    assert len(redis.client_list("pubsub")) <= 1


def test_a_client_that_has_left_is_not_waited_for(checks):
    assert checks.check_urls([URL], "feed", 1000, Asker("gone", has_left=lambda: True)) == [Pending()]


def test_a_check_that_no_worker_finishes_fails_by_name(checks, monkeypatch):
    checks.check_urls([URL], "feed", 0)
    later = time.time() + CHECK_DEADLINE + 1
    monkeypatch.setattr(time, "time", lambda: later)
    [outcome] = checks.check_urls([URL], "feed", 0)
    assert outcome.error["code"] == "check_timeout"


@pytest.mark.parametrize("lost", ["rq:job:*", "chromatell:lane:*", "chromatell:ticket:*", "*"])
def test_whatever_redis_loses_the_next_ask_queues_it_once(checks, redis, lost):
    checks.check_urls([URL], "feed", 0)
    redis.delete(*redis.keys(lost))
    checks.check_urls([URL], "feed", 0)
    assert drain(redis) == [URL]


def test_a_job_whose_lease_lapses_is_queued_again_with_its_upload(checks, redis):
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(checks.check_upload, b"pixels")
        lease = wait_until(lambda: take(redis))
        redis.delete(*redis.keys("chromatell:lease:*"), *redis.keys("chromatell:upload:*"))
        assert wait_until(lambda: take(redis)).id == lease.id
        assert list(Cache(redis).upload(lease.id)) == [b"pixels"]
        Cache(redis).finish(lease.id, JUDGEMENT)
        assert answer.result() == JUDGEMENT
    with pytest.raises(CheckError, match="expired"):
        list(Cache(redis).upload(lease.id))


def test_a_new_model_does_not_serve_the_old_ones_verdict(checks, redis):
    checks.check_urls([URL], "feed", 0)
    finish(redis)
    assert checks.check_urls([URL], "feed", 0) == [JUDGEMENT]
    assert checks_on(redis, "two").check_urls([URL], "feed", 0) == [Pending()]
    assert queues(redis)["feed"].count == 1
