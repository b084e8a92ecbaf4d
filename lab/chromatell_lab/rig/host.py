"""An image host on loopback."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from ssl import SSLContext
from urllib.parse import urlsplit
from uuid import uuid4

Answer = Callable[[BaseHTTPRequestHandler], object]


class Host(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, address: str = "127.0.0.1", tls: SSLContext | None = None) -> None:
        super().__init__((address, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://{address}:{self.server_port}"
        self.routes: dict[str, Answer] = {}
        self.hits: Counter[str] = Counter()
        self.requests: list[tuple[str, Message]] = []
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()

    def add(
        self,
        path: str,
        body: bytes,
        content_type: str = "image/jpeg",
        delay: float = 0,
        status: int = 200,
        headers: Mapping[str, object] | None = None,
    ) -> str:
        def answer(handler: BaseHTTPRequestHandler) -> None:
            time.sleep(delay)
            send(handler, body, status, {"Content-Type": content_type, **(headers or {})})

        return self.route(path, answer)

    def gallery(self, files: Sequence[bytes], delay: float = 0) -> Iterator[str]:
        """Give URLs without end. Each has one of the JPEGs, made a new file by bytes after its end."""

        def answer(handler: BaseHTTPRequestHandler) -> None:
            time.sleep(delay)
            number = int(urlsplit(handler.path).query)
            send(handler, files[number % len(files)] + handler.path.encode())

        url = self.route(f"/{uuid4().hex}", answer)
        return map(f"{url}?{{}}".format, count())

    def route(self, path: str, answer: Answer) -> str:
        """`answer` gets the request's handler, and writes whatever it likes."""
        self.routes[path] = answer
        return self.url + path


def send(
    handler: BaseHTTPRequestHandler,
    body: bytes,
    status: int = 200,
    headers: Mapping[str, object] | None = None,
) -> None:
    handler.send_response(status)
    for name, value in {"Content-Length": len(body), **(headers or {})}.items():
        handler.send_header(name, str(value))
    handler.end_headers()
    handler.wfile.write(body)


class _Handler(BaseHTTPRequestHandler):
    server: Host

    def do_GET(self) -> None:
        path = urlsplit(self.path).path
        self.server.hits[path] += 1
        self.server.requests.append((self.path, self.headers))
        with suppress(OSError):  # the client hung up
            self.server.routes.get(path, lambda handler: handler.send_error(404))(self)

    def log_message(self, *_: object) -> None:
        pass
