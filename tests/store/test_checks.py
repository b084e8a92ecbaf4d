import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from chromatell_store.cache import CHECK_DEADLINE, Cache, judgement_key
from chromatell_store.checks import Checks, Pending, queues

URL = "https://images.test/a.jpg?signature=secret"
JUDGEMENT = {"sha256": "a" * 64, "verdict": "unsure", "score": 0.5, "evidence": [], "model": "one"}


@pytest.fixture
def checks(redis):
    return Checks(redis, "one")


@pytest.fixture
def feed(redis):
    return queues(redis)["feed"]


def finish(feed):
    job = feed.fetch_job(feed.pop_job_id())
    Cache(feed.connection).finish(job.args[0], JUDGEMENT)


def test_asking_again_or_at_once_queues_nothing_twice(checks, feed):
    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(lambda _: checks.check_urls([URL, URL], "feed", 0), range(60)))
    assert all(isinstance(outcome, Pending) for answer in answers for outcome in answer)
    [job] = feed.jobs
    assert job.args[1] == URL
    assert "secret" not in job.description


def test_a_waiting_client_gets_the_answer(checks, feed):
    checks.check_urls([URL], "feed", 0)
    threading.Timer(0.2, finish, [feed]).start()
    assert checks.check_urls([URL], "feed", wait=30) == [JUDGEMENT]


def test_a_check_that_no_worker_finishes_fails_by_name(checks, monkeypatch):
    checks.check_urls([URL], "feed", 0)
    later = time.time() + CHECK_DEADLINE + 1
    monkeypatch.setattr(time, "time", lambda: later)
    [outcome] = checks.check_urls([URL], "feed", 0)
    assert outcome.error["code"] == "check_timeout"


def test_an_evicted_judgement_is_asked_for_again(checks, feed, redis):
    checks.check_urls([URL], "feed", 0)
    finish(feed)
    redis.delete(judgement_key(JUDGEMENT["sha256"], "one"))
    assert isinstance(checks.check_urls([URL], "feed", 0)[0], Pending)
    assert feed.count == 1


def test_a_new_model_does_not_serve_the_old_ones_verdict(checks, feed, redis):
    checks.check_urls([URL], "feed", 0)
    finish(feed)
    assert checks.check_urls([URL], "feed", 0) == [JUDGEMENT]
    assert isinstance(Checks(redis, "two").check_urls([URL], "feed", 0)[0], Pending)
