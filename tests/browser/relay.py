"""Stands between the extension and the service, to record requests and to delay or drop them."""

import json
import threading
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


@dataclass
class Request:
    path: str
    headers: dict
    body: bytes
    time: float


class Relay(ThreadingHTTPServer):
    def __init__(self, service_url):
        super().__init__(("127.0.0.1", 0), Forwarder)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.service_address = urlsplit(service_url).netloc
        self.requests = []
        self.down = False
        self.retry_after = None
        self.edit_answer = lambda answer: answer
        self.stand_in = None  # The URL of a `Host` that serves `https://NAME/PATH` as `/NAME/PATH`.
        self.flowing = threading.Event()
        self.flowing.set()

    def checks(self):
        return [json.loads(sent.body) for sent in self.requests if sent.path == "/v1/checks" and sent.body]

    def asked_urls(self):
        return {url for check in self.checks() for url in check["urls"]}

    def uploads(self):
        return [sent.body for sent in self.requests if sent.path == "/v1/images" and sent.body]

    @contextmanager
    def holding_answers(self):
        self.flowing.clear()
        try:
            yield
        finally:
            self.flowing.set()


class Forwarder(BaseHTTPRequestHandler):
    def forward(self):
        relay = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        down, retry_after = relay.down, relay.retry_after
        relay.requests.append(Request(self.path, dict(self.headers), body, time.monotonic()))
        if down:
            return
        if retry_after and body:
            self.send_response_only(429)
            self.send_header("Retry-After", retry_after)
            self.end_headers()
            return
        if relay.stand_in:
            body = body.replace(b"https://", f"{relay.stand_in}/".encode())
        with closing(HTTPConnection(relay.service_address)) as service:
            service.request(self.command, self.path, body, {**self.headers, "Content-Length": len(body)})
            response = service.getresponse()
            answer = relay.edit_answer(response.read())
        relay.flowing.wait()
        with suppress(ConnectionError):
            self.send_response_only(response.status)
            for name, value in response.getheaders():
                if name.lower() not in {"connection", "content-length", "transfer-encoding"}:
                    self.send_header(name, value)
            self.send_header("Content-Length", len(answer))
            self.end_headers()
            self.wfile.write(answer)

    do_GET = do_POST = do_OPTIONS = forward  # noqa: N815

    def log_message(self, *_):
        pass


@contextmanager
def relay_to(service_url):
    with Relay(service_url) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
