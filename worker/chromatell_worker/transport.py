"""A requests adapter that connects only to permitted addresses, and that a deadline can cut off."""

import socket
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from typing import Any
from weakref import WeakSet

from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import allowed_gai_family, create_connection

from chromatell.errors import CheckError
from chromatell_worker.addresses import Networks, is_permitted

_ONE_ADDRESS_SECONDS = 4  # so that a dead address leaves time for the host's others


def resolve(host: str) -> list[str]:
    answers = socket.getaddrinfo(host, None, allowed_gai_family(), socket.SOCK_STREAM)
    return [str(answer[4][0]) for answer in answers]


class GuardedAdapter(HTTPAdapter):
    """Serves one thread, and keeps its connections open between requests."""

    def __init__(self, allowed: Networks) -> None:
        super().__init__()
        self._allowed = allowed
        self._sockets: WeakSet[socket.socket] = WeakSet()
        self._end = 0.0
        adapter = self

        class Connection(HTTPConnection):
            def _new_conn(self) -> socket.socket:
                return adapter._connect(self.host, self.port)

            def request(self, *args: Any, **kwargs: Any) -> None:
                if self.sock is None:
                    self.connect()
                adapter._watch(self.sock)
                super().request(*args, **kwargs)

        class TlsConnection(Connection, HTTPSConnection):
            pass

        class Pool(HTTPConnectionPool):
            ConnectionCls = Connection

        class TlsPool(HTTPSConnectionPool):
            ConnectionCls = TlsConnection

        self.poolmanager.pool_classes_by_scheme = {"http": Pool, "https": TlsPool}

    @contextmanager
    def deadline(self, seconds: float) -> Iterator[None]:
        """Raise TimeoutError if the block runs late. Socket timeouts alone let a host drip bytes for ever."""
        self._end = time.monotonic() + seconds
        timer = threading.Timer(seconds, self._cut_off)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            self.seconds_left()  # A cut connection looks like any error, or like the body's end.

    def seconds_left(self) -> float:
        left = self._end - time.monotonic()
        if left <= 0:
            raise TimeoutError
        return left

    def _connect(self, host: str, port: int) -> socket.socket:
        """Connect to the very address that was checked, so that a second DNS answer cannot change it."""
        addresses = [a for a in self._resolve_in_time(host) if is_permitted(ip_address(a), self._allowed)]
        if not addresses:
            raise CheckError("address_refused", "The image is not at a public address.")
        for address in addresses[:-1]:
            with suppress(OSError):
                return self._open(address, port, min(self.seconds_left(), _ONE_ADDRESS_SECONDS))
        return self._open(addresses[-1], port, self.seconds_left())

    def _open(self, address: str, port: int, timeout: float) -> socket.socket:
        connection = create_connection((address, port), timeout)
        connection.settimeout(max(self._end - time.monotonic(), 0.001))  # bounds the whole TLS handshake
        return connection

    def _resolve_in_time(self, host: str) -> list[str]:
        """The resolver takes no timeout, so it runs in a thread that can be left behind."""
        answer: Future[list[str]] = Future()

        def look_up() -> None:
            try:
                answer.set_result(resolve(host))
            except (OSError, ValueError) as error:
                answer.set_exception(error)

        threading.Thread(target=look_up, daemon=True).start()
        return answer.result(self.seconds_left())

    def _watch(self, connection: socket.socket) -> None:
        self._sockets.add(connection)
        self.seconds_left()  # The timer may have fired before this socket was known to it.

    def _cut_off(self) -> None:
        for connection in list(self._sockets):
            with suppress(OSError):
                # Not the TLS socket's own method, which would drop its state under the reading thread.
                socket.socket.shutdown(connection, socket.SHUT_RDWR)
