"""Every URL here leads to a server of the test's own, on loopback."""

import gzip
import re
import socket
import ssl
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address, ip_network
from unittest.mock import patch

import pytest
import requests.adapters
import trustme
from hypothesis import given, settings
from hypothesis import strategies as st

from chromatell.errors import CheckError
from chromatell.limits import MAX_BYTES
from chromatell_lab.rig.host import Host
from chromatell_worker import transport
from chromatell_worker.fetch import MAX_REDIRECTS, Fetcher

ALLOWED = [ip_network("127.0.0.1/32")]
OK = b"HTTP/1.1 200 OK\r\n"


def fetch(url, allowed=ALLOWED, timeout=15):
    return Fetcher(allowed, timeout).fetch(url)


def failure(url, **options):
    with pytest.raises(CheckError) as raised:
        fetch(url, **options)
    return raised.value.code


def redirect(host, path, target):
    return host.add(path, b"", status=302, headers={"Location": target})


def endless(start, piece, pause=0):
    """Writes until the client hangs up, or for 20 s."""

    def answer(handler):
        handler.wfile.write(start)
        end = time.monotonic() + 20
        while time.monotonic() < end:
            handler.wfile.write(piece)
            time.sleep(pause)

    return answer


@pytest.fixture
def closed_host():
    """A server outside the allowed network."""
    with Host("127.0.0.2") as running:
        yield running
        assert not running.hits


@pytest.fixture
def tls_host(tmp_path, monkeypatch):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setattr(requests.adapters, "DEFAULT_CA_BUNDLE_PATH", str(tmp_path / "ca.pem"))
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("localhost").configure_cert(context)
    with Host(tls=context) as running:
        running.url = running.url.replace("127.0.0.1", "localhost")
        yield running


def test_a_signed_query_stays_whole_and_no_cookie_is_kept(host):
    host.add("/image", b"pixels")
    query = "/image?sig=a%2Bb%3D&x=1"
    url = host.add("/first", b"", status=302, headers={"Location": query, "Set-Cookie": "visitor=1"})
    assert fetch(url) == b"pixels"
    path, headers = host.requests[-1]
    assert path == query
    assert "Cookie" not in headers
    assert headers["Accept"].startswith("image/")


@pytest.mark.parametrize(
    "name",
    [
        "127.0.0.1",
        "localhost",
        "127.1",
        "2130706433",
        "0x7f.1",
        "0177.0.0.1",
        "LOCALHOST",
        "[::ffff:127.0.0.1]",
    ],
)
def test_loopback_is_closed_by_default_however_spelled(host, name):
    url = host.add("/image", b"pixels").replace("127.0.0.1", name)
    assert failure(url, allowed=[]) == "address_refused"
    assert not host.hits


def test_each_redirect_is_guarded(host, closed_host):
    redirect(host, "/second", closed_host.add("/image", b"secret"))
    assert failure(redirect(host, "/first", "/second")) == "address_refused"


def test_the_address_that_was_checked_is_the_one_connected_to(host, monkeypatch):
    answers = iter([["127.0.0.2", "127.0.0.1"], ["127.0.0.2"]])
    monkeypatch.setattr(transport, "resolve", lambda _: next(answers))
    url = host.add("/image", b"pixels").replace("127.0.0.1", "images.test")
    assert fetch(url) == b"pixels"
    assert failure(url) == "address_refused"


def test_a_proxy_in_the_environment_is_no_way_round(host, closed_host, monkeypatch):
    monkeypatch.setenv("http_proxy", closed_host.url)
    assert fetch(host.add("/image", b"pixels")) == b"pixels"


def test_https_checks_the_certificate(tls_host):
    url = tls_host.add("/image", b"pixels")
    assert failure(url, allowed=[]) == "address_refused"
    assert fetch(url) == b"pixels"
    assert failure(url.replace("localhost", "127.0.0.1")) == "tls_error"


@pytest.mark.parametrize(
    "url",
    ["", "image.jpg", "file:///image.jpg", "data:image/png;base64,AA", "http://", "http://[", "http://a b/"],
)
def test_what_is_no_web_address(url):
    assert failure(url) == "invalid_url"


def test_odd_addresses_of_a_live_host(host):
    url = host.add("/image", b"pixels")
    assert failure(url.replace("//", "//user:secret@")) == "invalid_url"
    assert failure(f"{url}?{'x' * 9000}") == "invalid_url"
    assert failure(redirect(host, "/away", url.replace("http", "ftp"))) == "invalid_url"
    assert not host.hits["/image"]


def test_a_redirect_loop_ends(host):
    assert failure(redirect(host, "/loop", "/loop")) == "too_many_redirects"
    assert host.hits["/loop"] == MAX_REDIRECTS + 1


@pytest.mark.parametrize(
    ("status", "code"), [(403, "forbidden"), (404, "http_error"), (429, "host_busy"), (503, "host_busy")]
)
def test_statuses(host, status, code):
    assert failure(host.add("/image", b"page", status=status)) == code


def test_a_host_that_breaks_off(host):
    assert failure(host.add("/image", b"half", headers={"Content-Length": 8})) == "unreachable"


def test_the_size_cap(host):
    assert len(fetch(host.add("/fits", bytes(MAX_BYTES)))) == MAX_BYTES
    assert failure(host.add("/announced", b"", headers={"Content-Length": MAX_BYTES + 1})) == "too_large"
    assert failure(host.route("/endless", endless(OK + b"\r\n", bytes(65536)))) == "too_large"
    bomb = gzip.compress(bytes(MAX_BYTES + 1))
    assert failure(host.add("/packed", bomb, headers={"Content-Encoding": "gzip"})) == "too_large"


def test_a_redirects_body_is_not_read(host):
    host.add("/image", b"pixels")
    head = b"HTTP/1.1 302 Found\r\nLocation: /image\r\n\r\n"
    assert fetch(host.route("/first", endless(head, b"x", 0.05))) == b"pixels"


@pytest.mark.parametrize("server", ["host", "tls_host"])
@pytest.mark.parametrize("start", [OK + b"X-Slow: ", OK + b"\r\n", OK + b"Content-Length: 9999\r\n\r\n"])
def test_the_deadline_ends_a_drip(request, server, start):
    url = request.getfixturevalue(server).route("/drip", endless(start, b"x", 0.02))
    began = time.monotonic()
    assert failure(url, timeout=0.3) == "timeout"
    assert time.monotonic() - began < 10  # The drip would go on for 20 s.


def test_the_deadline_covers_all_redirects_together(host):
    url = host.add("/loop", b"", delay=0.2, status=302, headers={"Location": "/loop"})
    assert failure(url, timeout=0.5) == "timeout"


def test_the_deadline_covers_the_resolver(host, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(transport, "resolve", lambda _: released.wait(20) and [])
    assert failure(host.url, timeout=0.2) == "timeout"
    released.set()


def test_a_connection_is_reused_and_a_timeout_does_not_spoil_the_next_fetch(host):
    ports = []

    def keep_alive(handler):
        ports.append(handler.client_address[1])
        handler.close_connection = False
        handler.wfile.write(OK + b"Content-Length: 2\r\n\r\nok")

    fetcher, url = Fetcher(ALLOWED, timeout=1), host.route("/image", keep_alive)
    assert fetcher.fetch(url) == fetcher.fetch(url) == b"ok"
    assert ports[0] == ports[1]
    with pytest.raises(CheckError, match="within 1 seconds"):
        fetcher.fetch(host.route("/drip", endless(OK + b"\r\n", b"x", 0.02)))
    assert fetcher.fetch(url) == b"ok"


def test_a_stalled_fetch_that_is_cut_off_takes_no_other_threads_connection_with_it(host):
    def keep_alive(handler):
        handler.close_connection = False
        handler.wfile.write(OK + b"Content-Length: 2\r\n\r\nok")

    fetcher, url = Fetcher(ALLOWED, timeout=2), host.route("/image", keep_alive)
    with ThreadPoolExecutor(1) as pool:
        stalled = pool.submit(fetcher.fetch, host.route("/drip", endless(OK + b"\r\n", b"x", 0.02)))
        while not stalled.done():
            assert fetcher.fetch(url) == b"ok"
            time.sleep(0.02)
    assert stalled.exception().code == "timeout"


def test_an_error_does_not_tell_a_private_name_from_one_that_does_not_exist(closed_host, monkeypatch):
    def stand_in(name, *_):
        if name == "missing.test":
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.2", 0))]

    monkeypatch.setattr(socket, "getaddrinfo", stand_in)
    told = []
    for name in ("missing.test", "private.test"):
        with pytest.raises(CheckError) as raised:
            fetch(closed_host.url.replace("127.0.0.2", name))
        told.append(raised.value.as_failure())
    assert told[0] == told[1]
    assert not re.search(r"\d|\.test", told[0]["message"])


@pytest.mark.parametrize("encoding", ["gzip, gzip", "deflate"])
def test_a_body_compressed_in_other_ways_stops_at_the_cap(host, encoding):
    zeros = bytes(2 * MAX_BYTES)
    bomb = zlib.compress(zeros, 1) if encoding == "deflate" else gzip.compress(gzip.compress(zeros, 1))
    assert failure(host.add("/packed", bomb, headers={"Content-Encoding": encoding})) == "too_large"


def test_endless_headers(host):
    assert failure(host.route("/many", endless(OK, b"X-More: 1\r\n"))) == "unreachable"
    assert failure(host.route("/long", endless(OK + b"X-Long: ", b"x" * 4096))) == "unreachable"


PIECES = st.sampled_from(
    [*"@:/\\#?[]%. \t\n\0", "%00", "%2e", "。", "0x", "127.0.0.2", "::ffff:", "//", "http://"]
)


@settings(max_examples=300)
@given(
    edits=st.lists(st.tuples(st.integers(0, 30), st.integers(0, 9), PIECES | st.text(max_size=3)), max_size=4)
)
def test_a_mutated_url_fails_by_name_and_connects_to_nothing_that_is_closed(edits):
    """Nothing is resolved or connected to: numbers are read in place, and names lead to a closed address."""

    def stand_in(name):
        try:
            return [answer[4][0] for answer in socket.getaddrinfo(name, None, flags=socket.AI_NUMERICHOST)]
        except socket.gaierror:
            return ["127.0.0.2"]

    url = "http://127.0.0.2:8080/image.jpg"
    for start, length, piece in edits:
        url = url[:start] + piece + url[start + length :]
    with (
        patch.object(transport, "resolve", stand_in),
        patch.object(transport, "create_connection", side_effect=ConnectionRefusedError) as connect,
    ):
        assert failure(url, allowed=[]) in {"invalid_url", "address_refused", "unreachable"}
    assert all(ip_address(call.args[0][0]).is_global for call in connect.call_args_list)
