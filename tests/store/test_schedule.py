"""The order of work, against a real Redis. No URL here is fetched."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chromatell.errors import CheckError
from chromatell_store.checks import SHED, Asker, Failed, Pending, queues
from chromatell_store.schedule import HOST_SLOTS, LONGEST_PAUSE, WANTED_SECONDS, Schedule
from chromatell_store.throttle import Throttle
from tests.support.queue import checks_on, drain, job_of, take


def urls(name, count):
    return [f"https://{name}.test/{n}" for n in range(count)]


def take_all(redis):
    return list(iter(lambda: take(redis), None))


def test_user_checks_go_first_even_if_a_feed_asked_before(redis):
    checks, (a, b, c, d) = checks_on(redis), urls("any", 4)
    checks.check_urls([a, b, c], "feed", 0)
    checks.check_urls([d, c], "user", 0)
    assert drain(redis) == [c, d, a, b]


def test_a_latecomer_takes_turns_with_a_greedy_key(redis):
    checks, late = checks_on(redis), urls("late", 3)
    checks.check_urls(urls("greedy", 90), "feed", 0, Asker("greedy"))
    for _ in range(10):
        take(redis).release()
    checks.check_urls(late, "feed", 0, Asker("late"))
    assert set(late) <= set(drain(redis)[:6])


def test_calling_everything_urgent_starves_nobody(redis):
    checks, haste = checks_on(redis, limit=1000), Throttle(redis).haste(1)
    checks.check_urls(urls("greedy", 300), "user", 0, Asker("greedy", haste=haste))
    checks.check_urls(urls("modest", 1), "feed", 0, Asker("modest"))
    assert drain(redis).index(*urls("modest", 1)) <= haste.amount + 1


def test_a_full_queue_sheds_the_greediest_feed_first(redis):
    checks, greedy = checks_on(redis, limit=10), urls("greedy", 12)
    assert checks.check_urls(greedy, "feed", 0, Asker("greedy")) == [Pending()] * 10 + [Failed(SHED)] * 2
    assert checks.check_urls(urls("modest", 2), "feed", 0, Asker("modest")) == [Pending()] * 2
    assert checks.check_urls(urls("person", 3), "user", 0, Asker("person")) == [Pending()] * 3
    assert checks.check_urls(greedy, "feed", 0, Asker("greedy")) == [Pending()] * 5 + [Failed(SHED)] * 7
    assert sorted(drain(redis)) == greedy[:5] + urls("modest", 2) + urls("person", 3)


def test_work_that_nobody_asks_for_is_dropped_and_takes_no_room(redis):
    checks, (left, kept, new) = checks_on(redis, limit=2), urls("any", 3)
    checks.check_urls([left, kept], "feed", 0)
    jobs = redis.keys("rq:job:*")
    assert all(0 < redis.ttl(job) <= WANTED_SECONDS for job in jobs)
    for job in jobs:
        redis.expire(job, 5)
    checks.check_urls([kept], "feed", 0)
    [unwanted] = [job for job in jobs if redis.ttl(job) <= 5]
    redis.delete(unwanted)  # as its expiry would
    assert checks.check_urls([new], "feed", 0) == [Pending()]
    assert drain(redis) == [kept, new]


def test_a_full_host_is_passed_over_until_a_slot_is_free(redis):
    checks = checks_on(redis, limit=1000)
    checks.check_urls([*urls("full", 100), "https://FULL.test.:443/", *urls("other", 1)], "feed", 0)
    leases = take_all(redis)
    assert [job_of(redis, lease).args[0] for lease in leases] == urls("full", 16) + urls("other", 1)
    leases[0].leave_host()
    assert len(take_all(redis)) == 1
    checks.check_urls(urls("full", 110)[100:], "user", 0)
    assert len(take_all(redis)) == HOST_SLOTS["user"] - HOST_SLOTS["feed"]


def test_a_redirect_is_no_way_round_a_hosts_cap(redis):
    checks_on(redis).check_urls(urls("full", 16) + urls("other", 1), "feed", 0)
    first, *_, redirected = take_all(redis)
    with pytest.raises(CheckError, match="busy"):
        redirected.visit("https://full.test/", seconds=0)
    first.release()
    redirected.visit("https://full.test/", seconds=0)
    assert redirected.host == first.host


def test_jobs_wait_out_a_short_pause_and_fail_at_once_in_a_long_one(redis):
    checks_on(redis).check_urls(urls("busy", 2), "feed", 0)
    first = take(redis)
    first.pause_host(9)
    assert take(redis) is None
    first.pause_host(10**9)
    with pytest.raises(CheckError, match="pause"):
        take(redis).visit("https://busy.test/1", seconds=15)
    assert redis.ttl(*redis.keys("chromatell:pause:*")) <= LONGEST_PAUSE


def test_another_models_job_is_taken_only_while_that_model_has_no_worker(redis):
    checks_on(redis, "new").check_urls(urls("any", 1), "feed", 0)
    card = {"machine": "here", "pid": 1, "cores": 1, "model": "new"}
    Schedule(redis).beat(card, [], is_taking=True)
    assert take(redis, "old") is None
    Schedule(redis).beat(card, [], is_taking=False)
    assert take(redis, "old").version == "new"


ASKS = st.tuples(
    st.sampled_from("abc"), st.sampled_from(["user", "feed"]), st.lists(st.sampled_from(urls("any", 14)))
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(steps=st.lists(st.none() | ASKS, max_size=20))
def test_in_any_order_each_check_is_run_once_or_shed_and_every_key_expires(redis, steps):
    redis.flushall()
    checks, asked, taken = checks_on(redis, limit=5), set(), []
    for step in steps:
        if step:
            checks.check_urls(step[2], step[1], 0, Asker(step[0]))
            asked.update(step[2])
        elif lease := take(redis):
            taken.append(job_of(redis, lease).args[0])
        assert queues(redis)["user"].count + queues(redis)["feed"].count <= 5
    assert [key for key in redis.keys() if redis.ttl(key) == -1] == []  # noqa: SIM118
    shed = [url for url in asked if checks.check_urls([url], "feed", 0) == [Failed(SHED)]]
    assert sorted(taken + drain(redis) + shed) == sorted(asked)
