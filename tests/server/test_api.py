import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from jsonschema import validate
from openapi_spec_validator import validate as validate_openapi

import chromatell
from chromatell.limits import MAX_BYTES
from chromatell_lab.rig.host import Host
from chromatell_lab.rig.service import wait_until
from chromatell_store.schedule import HOST_SLOTS
from tests.support.credentials import GENERATED
from tests.support.pictures import camera_jpeg, generated_jpeg


def test_results_keep_their_order_and_fit_the_openapi_document(service, host, model_path, authority):
    data = generated_jpeg(100)
    flagged, plain = host.add("/flagged", data), host.add("/plain", camera_jpeg(100))
    page = host.add("/page", b"<html></html>")
    signed = host.add("/signed", authority.sign(camera_jpeg(100), GENERATED))
    urls = [flagged, page, plain, "nonsense", flagged, signed]
    results = service.check(*urls)

    assert [result["url"] for result in results] == urls
    outcomes = [result.get("verdict") or result["error"]["code"] for result in results]
    assert outcomes == ["likely", "unsupported_format", "no_signs", "invalid_url", "likely", "declared"]
    assert results[0]["badge"]["text"] == "Likely AI"
    assert results[-1]["badge"]["text"] == "Labelled AI by Example Labs"
    assert (results[0]["provenance"], results[-1]["provenance"]["signature"]) == (None, "trusted")
    expected = chromatell.check(data, model=model_path)
    assert results[0]["score"] == pytest.approx(expected["score"], abs=1e-4)
    assert results[0]["sha256"] == expected["sha256"]
    assert results[0]["model"].startswith(f"{expected['model']}+")  # The service has trust anchors.

    document = requests.get(f"{service.url}/openapi.json").json()
    validate_openapi(document)
    answer = document["paths"]["/v1/checks"]["post"]["responses"]["200"]["content"]["application/json"]
    validate({"results": results}, answer["schema"] | {"components": document["components"]})


def test_fifty_clients_at_once_cause_one_fetch(service, host):
    url = host.add("/popular", generated_jpeg(101), delay=0.5)
    with ThreadPoolExecutor(50) as pool:
        answers = list(pool.map(lambda n: service.check(url, priority=("feed", "user")[n % 2]), range(50)))
    assert [result["verdict"] for [result] in answers] == ["likely"] * 50
    assert service.check(url, wait=0)[0]["status"] == "done"
    assert host.hits["/popular"] == 1


def test_a_person_is_answered_while_stalled_hosts_hold_up_the_feed(service, host):
    release = threading.Event()
    stalled = host.route("/stalled", lambda handler: release.wait(30) and handler.send_error(404))
    feed = [f"{stalled}?{n}" for n in range(20)]
    service.check(*feed, wait=0)
    wait_until(lambda: host.hits["/stalled"] == HOST_SLOTS["feed"])

    [mine] = service.check(host.add("/mine", camera_jpeg(102)), priority="user")
    assert mine["status"] == "done"
    assert {result["status"] for result in service.check(*feed, wait=0.1)} == {"pending"}
    release.set()
    assert {result["status"] for result in service.check(*feed)} == {"failed"}
    assert host.hits["/stalled"] == 20


def test_workers_keep_to_the_allowed_networks(service):
    with Host("127.0.0.2") as closed:
        [result] = service.check(closed.add("/image", camera_jpeg(103)))
    assert result["error"]["code"] == "address_refused"
    assert not closed.hits


def test_an_upload_is_checked_whatever_its_content_type(service):
    headers = {"Authorization": f"Bearer {service.key}", "Content-Type": "application/x-www-form-urlencoded"}
    result = requests.post(f"{service.url}/v1/images", generated_jpeg(104), headers=headers).json()
    assert (result["status"], result["verdict"], result["url"]) == ("done", "likely", None)


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (lambda: b"", "empty"),
        (lambda: bytes(MAX_BYTES + 1), "too_large"),
        (lambda: iter([bytes(MAX_BYTES), b"more"]), "too_large"),
    ],
)
def test_bad_uploads(service, body, code):
    assert service.post("/v1/images", data=body()).json()["error"]["code"] == code


@pytest.mark.parametrize("path", ["/v1/checks", "/v1/images"])
@pytest.mark.parametrize("header", [None, "Bearer", "Bearer wrong", "Bearer é", "Basic YTpi"])
def test_every_call_needs_a_key(service, path, header):
    response = requests.post(service.url + path, json={"urls": []}, headers={"Authorization": header})
    assert (response.status_code, response.json()["error"]["code"]) == (401, "unauthorized")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "Invalid JSON"),
        ("[" * 5000, "Invalid JSON"),
        ("{}", "urls: Field required"),
        ('{"urls": "one"}', "urls: "),
        ('{"urls": [1]}', "urls.0: "),
        ('{"urls": [' + '"a",' * 100 + '"a"]}', "at most 100"),
        ('{"urls": [], "wait": -1}', "wait: "),
        ('{"urls": [], "wait": NaN}', "wait: "),
        ('{"urls": [], "priority": "now"}', "priority: "),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_request_says_what_is_wrong(service, body, cause):
    response = service.post("/v1/checks", data=body)
    assert response.status_code == 400
    assert cause in response.json()["error"]["message"]


def test_only_extensions_may_call_from_a_browser(service):
    def allowed(origin):
        headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        return requests.options(f"{service.url}/v1/checks", headers=headers).headers.get(
            "Access-Control-Allow-Origin"
        )

    assert allowed("chrome-extension://abc") == "chrome-extension://abc"
    assert allowed("https://page.test") is None
