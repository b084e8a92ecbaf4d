"""Many clients and slow hosts. How fast it all goes is for `chromatell bench service` to say."""

import json
import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from itertools import islice
from select import POLLIN, poll

import pytest

from chromatell_lab.rig.crowd import Crowd
from chromatell_lab.rig.host import Host
from chromatell_lab.rig.service import Service, wait_until
from chromatell_server.app import create_app
from chromatell_server.rooms import MOST_UPLOADS, MOST_WAITERS
from chromatell_store import keys
from chromatell_store.machine import allow_many_connections
from chromatell_store.room import Room
from chromatell_store.schedule import HOST_SLOTS
from chromatell_store.settings import Settings
from tests.support.pictures import camera_jpeg


@pytest.fixture
def released():
    event = threading.Event()
    yield event
    event.set()


def begin(service, path, body, length=None):
    """Send a request, and leave its answer unread."""
    connection = HTTPConnection(service.url.removeprefix("http://"))
    headers = {"Authorization": f"Bearer {service.key}", "Content-Length": length or len(body)}
    connection.request("POST", path, body, headers)
    return closing(connection)


def answered(connections):
    watch = poll()
    for connection in connections:
        watch.register(connection.sock, POLLIN)
    ready = dict(watch.poll(0))
    return [connection for connection in connections if connection.sock.fileno() in ready]


def test_stalled_hosts_hold_up_no_other_and_get_no_more_than_their_cap(service, host, released):
    with ExitStack() as stack:
        stalling = [stack.enter_context(Host()) for _ in range(3)]
        stalled = [
            f"{slow.route('/stall', lambda _: released.wait(60))}?{n}" for n in range(30) for slow in stalling
        ]
        service.check(*stalled, wait=0)
        assert (
            Crowd(service, list(islice(host.gallery([camera_jpeg(1)]), 10))).outcomes() == ["no_signs"] * 10
        )
        assert {result["status"] for result in service.check(*stalled, wait=0)} == {"pending"}
        assert [slow.hits["/stall"] for slow in stalling] == [HOST_SLOTS["feed"]] * 3
        released.set()
        service.check(*stalled)


def test_a_keys_waiting_clients_and_uploads_leave_the_api_free(tmp_path):
    allow_many_connections()
    with Service(tmp_path, workers=0) as service, ExitStack() as stack:
        processes = len(service.processes("gunicorn")) - 1
        body = json.dumps({"urls": ["nothing"], "wait": 50})
        clients = [
            stack.enter_context(begin(service, "/v1/checks", body))
            for _ in range(processes * MOST_WAITERS // 2 + 1)
        ]
        turned_away = wait_until(lambda: answered(clients))
        assert json.load(turned_away[0].getresponse())["results"][0]["status"] == "pending"

        uploads = [
            stack.enter_context(begin(service, "/v1/images", b"x", 30 << 20))
            for _ in range(processes * MOST_UPLOADS // 60 + 1)
        ]
        refusal = wait_until(lambda: answered(uploads))[0].getresponse()
        assert (refusal.status, json.load(refusal)["error"]["code"]) == (503, "overloaded")
        assert int(refusal.headers["Retry-After"]) > 0

        assert service.check() == []
        assert (
            len(clients) - len(answered([client for client in clients if client.sock])) >= MOST_WAITERS // 2
        )


def test_a_key_over_its_limit_is_told_when_to_come_back(redis_url, database_url, database):
    with database.begin() as session:
        headers = {"Authorization": f"Bearer {keys.create_key(session, 'Limited')}"}
    app = create_app(Settings(redis_url=redis_url, database_url=str(database_url), key_rate_limit=3))
    refusal = app.test_client().post("/v1/checks", json={"urls": list("abcd")}, headers=headers)
    assert (refusal.status_code, refusal.json["error"]["code"]) == (429, "rate_limited")
    assert 0 < int(refusal.headers["Retry-After"]) <= 60
    assert (
        app.test_client().post("/v1/checks", json={"urls": list("abc")}, headers=headers).status_code == 200
    )


def test_no_owner_takes_over_half_of_a_room():
    room = Room(10)
    with room.share("a") as a, room.share("b") as b, room.share("c") as c:
        assert [a(5), a(1), b(4), c(2), c(1)] == [True, False, True, False, True]
    with room.share("c") as c:
        assert c(5)


def test_a_client_that_hangs_up_stops_keeping_its_checks_queued(tmp_path):
    with Service(tmp_path, workers=0, log_level="info") as service:
        with begin(service, "/v1/checks", json.dumps({"urls": ["nothing"], "wait": 55})):
            pass
        wait_until(lambda: '"route": "/v1/checks"' in service.output, seconds=40)
