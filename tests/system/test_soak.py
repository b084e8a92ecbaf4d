"""Half an hour of steady use, with the shipped model. `pytest -m long -s` shows the figures."""

import time
from collections import Counter
from itertools import islice

import pytest

from chromatell_lab.rig.crowd import outcome_of
from chromatell_lab.rig.postgres import new_database
from chromatell_store.cache import JUDGEMENT_TTL
from tests.support.labels import MADE_BY_AI
from tests.support.pictures import camera_jpeg, encoded, photo
from tests.system.deployment import Deployment

MINUTES = 30
ROUND_SECONDS = 4
VERDICTS = {"declared", "likely", "unsure", "no_signs"}


@pytest.mark.long
@pytest.mark.timeout(60 * MINUTES + 600)
def test_no_error_and_no_growth(tmp_path, postgres_server, host):
    large, labelled = encoded(photo().resize((3000, 2000)), quality=95), encoded(photo(), xmp=MADE_BY_AI)
    files = [*map(camera_jpeg, range(4)), large, labelled]
    urls, outcomes, minutes = host.gallery(files, delay=0.2), Counter(), []
    with Deployment(tmp_path, new_database(postgres_server)) as deployment:
        moderator, start = deployment.moderator(), time.monotonic()
        for number in range(60 * MINUTES // ROUND_SECONDS):
            feed = list(islice(urls, 6))
            deployment.check(*feed, wait=0)
            results = [
                *deployment.check(next(urls), priority="user", wait=60),
                *deployment.check(*feed, wait=60),
            ]
            results += deployment.check(*feed, wait=0)
            results.append(deployment.post("/v1/images", data=files[0] + b"%d" % number).json())
            outcomes.update(map(outcome_of, results))
            if (number + 1) % (60 // ROUND_SECONDS) == 0:
                declared = next(result for result in results if result["verdict"] == "declared")
                moderator.decide("confirm", moderator.look_at(declared["sha256"]))
                minutes.append((megabytes(deployment), keys(deployment.redis)))
                print(len(minutes), *minutes[-1], flush=True)
            time.sleep(max(0, start + ROUND_SECONDS * (number + 1) - time.monotonic()))
        lasting = {key for key in deployment.redis.scan_iter() if deployment.redis.ttl(key) == -1}
        assert max(map(deployment.redis.ttl, deployment.redis.scan_iter())) <= JUDGEMENT_TTL
        logs = "".join(container.log.read_text() for container in [deployment.api, *deployment.workers])
    print(outcomes, lasting)
    assert set(outcomes) <= VERDICTS
    assert [
        line for line in logs.splitlines() if '"level": "INFO"' not in line and "is running" not in line
    ] == []
    assert lasting <= {b"rq:workers", b"rq:workers:user", b"rq:workers:feed"}
    # By its second third, the ten-minute tickets have begun to expire.
    middle, last = minutes[MINUTES // 3 : -MINUTES // 3], minutes[-MINUTES // 3 :]
    for figure, slack in ((0, 1.05), (1, 1.1)):
        assert max(minute[figure] for minute in last) <= slack * max(minute[figure] for minute in middle)


def megabytes(deployment):
    containers = [deployment.api, *deployment.workers]
    return (
        sum(process.memory_info().rss for container in containers for process in container.processes()) >> 20
    )


def keys(redis):
    """Without the judgements, which are kept for a week."""
    return sum(b":judgement:" not in key for key in redis.scan_iter(count=1000))
