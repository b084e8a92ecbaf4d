import pytest

from chromatell_server.app import create_app
from chromatell_store.settings import Settings

BEHIND_TLS = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.7"}


@pytest.fixture
def client_with(redis_url, database_url):
    def make(**settings):
        return create_app(
            Settings(redis_url=redis_url, database_url=str(database_url), **settings)
        ).test_client()

    return make


def test_a_foreign_host_is_refused_on_every_route(client_with):
    client = client_with(allowed_hosts="Ours.test")

    def status(host, path="/livez"):
        return client.get(path, headers={"Host": host}).status_code

    assert {
        status(host) for host in ("localhost", "127.0.0.1:8350", "[::1]:80", "ours.test", "OURS.test:8")
    } == {200}
    foreign = (
        "theirs.test",
        "ours.test.theirs.test",
        "127.0.0.1.theirs.test",
        "localhost@theirs.test",
        "a b",
    )
    assert {status(host, path) for host in foreign for path in ("/", "/admin", "/v1/key", "/none")} == {400}


@pytest.mark.parametrize("path", ["/v1/checks", "/pair", "/admin/sign-in"])
def test_a_foreign_origin_is_refused(client_with, path):
    client = client_with()

    def status(origin):
        return client.post(path, headers={"Origin": origin}).status_code

    foreign = ("https://page.test", "null", "http://localhost:9", "chrome-extension://a.page.test")
    assert set(map(status, foreign)) == {403}
    assert set(map(status, ("http://localhost", "moz-extension://a-b"))) <= {400, 401}


def test_a_proxys_headers_are_believed_only_when_there_is_one(client_with, redis):
    assert "Secure" not in client_with().get("/admin/sign-in", headers=BEHIND_TLS).headers["Set-Cookie"]
    client = client_with(proxies=1)
    assert "Secure" in client.get("/admin/sign-in", headers=BEHIND_TLS).headers["Set-Cookie"]
    client.application.config["WTF_CSRF_ENABLED"] = False
    client.post("/admin/sign-in", headers={"X-Forwarded-For": "198.51.100.1, 192.0.2.7"})
    assert [key.split(b":")[-1] for key in redis.keys("*sign-ins*")] == [b"192.0.2.7"]


def test_an_odd_request_id_is_replaced(client_with):
    told = (
        client_with().get("/livez", headers={"X-Request-ID": '"}, {"level": "ERROR'}).headers["X-Request-ID"]
    )
    assert told.isalnum()


def test_ready_needs_a_worker_and_healthy_does_not(client_with):
    client = client_with()
    assert client.get("/healthz").status_code == 200
    assert client.get("/readyz").json["error"]["code"] == "no_workers"
