import json
import re
from itertools import islice
from pathlib import Path

import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

from chromatell.files import SHIPPED_MODEL, model_version
from chromatell_lab.rig.service import Client, wait_until
from chromatell_store.schedule import Schedule
from tests.support.pictures import camera_jpeg, generated_jpeg
from tests.system.deployment import SECRETS, compose_config, free_port


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(tmp_path, secret):
    refusal = compose_config(tmp_path, {name: value for name, value in SECRETS.items() if name != secret})
    assert refusal.returncode != 0
    assert secret in refusal.stderr


def test_only_the_api_is_published_and_each_service_has_a_health_check(deployment):
    services = deployment.services
    assert [name for name, service in services.items() if "ports" in service] == ["api"]
    assert "127.0.0.1" in str(services["api"]["ports"])
    assert all("healthcheck" in service for service in services.values())
    assert deployment.passes_health_check("api")
    assert deployment.passes_health_check("worker")
    assert re.search(r"^USER [1-9]", (Path(__file__).parents[2] / "Dockerfile").read_text(), re.MULTILINE)


def test_a_request_can_be_followed_from_the_api_to_its_worker_without_its_url(deployment, host):
    url = host.add("/image", camera_jpeg(1)) + "?signature=secret"
    headers = {"Authorization": f"Bearer {deployment.key}", "X-Request-ID": "followed"}
    response = requests.post(f"{deployment.url}/v1/checks", json={"urls": [url], "wait": 30}, headers=headers)
    assert response.headers["X-Request-ID"] == "followed"

    def logs():
        return "".join(container.log.read_text() for container in [deployment.api, *deployment.workers])

    wait_until(lambda: logs().count('"followed"') == 2)
    request, job = (json.loads(line) for line in logs().splitlines() if '"followed"' in line)
    assert (request["route"], request["status"], job["outcome"]) == ("/v1/checks", 200, "no_signs")
    assert "signature" not in logs()
    assert deployment.key not in logs()


def test_one_scrape_covers_the_api_and_all_workers(deployment, host):
    def scrape():
        page = requests.get(
            f"{deployment.url}/metrics", headers={"Authorization": f"Bearer {deployment.key}"}
        )
        families = text_string_to_metric_families(page.text)
        return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}

    urls = [host.add("/image", generated_jpeg(2)), *(f"{host.url}/missing-{n}" for n in range(3))]
    flagged, *_ = deployment.check(*urls)
    wait_until(lambda: scrape().get(("chromatell_jobs_total", "http_error")) == 3)
    wait_until(lambda: scrape().get(("chromatell_requests_total", "/v1/checks", "200")))
    metrics = scrape()
    assert metrics["chromatell_scorers", flagged["model"]] == 2
    assert metrics["chromatell_queued", "feed"] == 0
    assert metrics["chromatell_fetch_seconds_bucket", "+Inf"] >= 3
    assert requests.get(f"{deployment.url}/metrics").status_code == 401


def test_a_new_model_rolls_out_beside_the_old(deployment, host, model_path):
    old, new = model_version(model_path.read_bytes()), model_version(SHIPPED_MODEL.read_bytes())
    port, new_client = free_port(), Client()
    new_client.url, new_client.key = f"http://127.0.0.1:{port}", deployment.key
    added = [
        deployment.add("api", model=SHIPPED_MODEL, port=port),
        deployment.add("worker", model=SHIPPED_MODEL),
    ]
    try:
        wait_until(lambda: "is running" in added[0].log.read_text())
        wait_until(lambda: added[1].process.pid in Schedule(deployment.redis).pids_here(), 170)
        urls = list(islice(host.gallery([camera_jpeg(3)]), 8))
        deployment.check(*urls, wait=0)
        assert {result["model"] for result in new_client.check(*urls)} == {new}
        assert {result["model"] for result in deployment.check(*urls)} == {old}
    finally:
        for container in added:
            container.process.terminate()
        assert [container.process.wait(60) for container in added] == [0, 0]
    for key in deployment.redis.scan_iter("chromatell:judgement:*"):
        judgement = json.loads(deployment.redis.get(key))
        assert key.decode().endswith(f":{judgement['model']}:{judgement['sha256']}")
