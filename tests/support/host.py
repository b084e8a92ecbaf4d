"""An image host on loopback."""

import threading
import time
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class Host(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, address="127.0.0.1", tls=None):
        super().__init__((address, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://{address}:{self.server_port}"
        self.routes = {}
        self.hits = Counter()
        self.requests = []
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def add(self, path, body, content_type="image/jpeg", delay=0, status=200, headers=()):
        def answer(handler):
            time.sleep(delay)
            handler.send_response(status)
            for name, value in {
                "Content-Type": content_type,
                "Content-Length": len(body),
                **dict(headers),
            }.items():
                handler.send_header(name, value)
            handler.end_headers()
            handler.wfile.write(body)

        return self.route(path, answer)

    def route(self, path, answer):
        """`answer` gets the request's handler, and writes whatever it likes."""
        self.routes[path] = answer
        return self.url + path


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = urlsplit(self.path).path
        self.server.hits[path] += 1
        self.server.requests.append((self.path, self.headers))
        with suppress(OSError):  # the client hung up
            self.server.routes.get(path, lambda handler: handler.send_error(404))(self)

    def log_message(self, *_):
        pass
