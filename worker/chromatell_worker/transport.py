"""A requests adapter that connects only to permitted addresses, and that a deadline can cut off."""

import socket
import ssl
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from ipaddress import ip_address
from typing import Any

import requests.adapters
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util import create_urllib3_context
from urllib3.util.connection import allowed_gai_family, create_connection

from chromatell.errors import CheckError
from chromatell_store.schedule import HOST_SLOTS
from chromatell_worker.addresses import Networks, is_permitted

_ONE_ADDRESS_SECONDS = 4  # so that a dead address leaves time for the host's others
_HOSTS_KEPT_OPEN = 32


def resolve(host: str) -> list[str]:
    """Give none for a name that does not exist, or a caller could tell that from a private one that does."""
    try:
        answers = socket.getaddrinfo(host, None, allowed_gai_family(), socket.SOCK_STREAM)
    except socket.gaierror as error:
        if error.errno == socket.EAI_AGAIN:
            raise
        return []
    return [str(answer[4][0]) for answer in answers]


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds
        self._socket: socket.socket | None = None
        self._lock = threading.Lock()

    def seconds_left(self) -> float:
        left = self._end - time.monotonic()
        if left <= 0:
            raise TimeoutError
        return left

    def watch(self, connection: socket.socket | None) -> None:
        with self._lock:
            self._socket = connection

    def cut_off(self) -> None:
        with self._lock, suppress(OSError):
            if self._socket:
                # Not the TLS socket's own method, which would drop its state under the reading thread.
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)


_deadline: ContextVar[Deadline] = ContextVar("deadline")


class GuardedAdapter(requests.adapters.HTTPAdapter):
    """Keeps its connections open between requests. Threads may share one."""

    def __init__(self, allowed: Networks) -> None:
        super().__init__(_HOSTS_KEPT_OPEN, HOST_SLOTS["feed"])

        class Connection(HTTPConnection):
            deadline: Deadline | None = None

            def _new_conn(self) -> socket.socket:
                return _connect(self.host, self.port, allowed)

            def request(self, *args: Any, **kwargs: Any) -> None:
                if self.sock is None:
                    self.connect()
                self.deadline = _deadline.get()
                self.deadline.watch(self.sock)
                self.deadline.seconds_left()  # Its timer may have fired before it knew this socket.
                super().request(*args, **kwargs)

        class TlsConnection(Connection, HTTPSConnection):
            def connect(self) -> None:
                self.ssl_context = _tls_context(requests.adapters.DEFAULT_CA_BUNDLE_PATH)
                self.ca_certs = None
                super().connect()

        class Pool(HTTPConnectionPool):
            ConnectionCls = Connection

            def _put_conn(self, conn: Any) -> None:
                if conn and conn.deadline:  # Its next user must not be cut off in the last one's place.
                    conn.deadline.watch(None)
                super()._put_conn(conn)

        class TlsPool(Pool, HTTPSConnectionPool):
            ConnectionCls = TlsConnection

        self.poolmanager.pool_classes_by_scheme = {"http": Pool, "https": TlsPool}

    @contextmanager
    def deadline(self, seconds: float) -> Iterator[Deadline]:
        """Raise TimeoutError if the block runs late. Socket timeouts alone let a host drip bytes for ever."""
        deadline = Deadline(seconds)
        _deadline.set(deadline)
        timer = threading.Timer(seconds, deadline.cut_off)
        timer.start()
        try:
            yield deadline
        finally:
            timer.cancel()
            deadline.seconds_left()  # A cut connection looks like any error, or like the body's end.


@cache
def _tls_context(authorities: str) -> ssl.SSLContext:
    """requests would read the authorities' file anew for each connection."""
    context = create_urllib3_context()
    context.load_verify_locations(authorities)
    return context


def _connect(host: str, port: int, allowed: Networks) -> socket.socket:
    """Connect to the very address that was checked, so that a second DNS answer cannot change it."""
    deadline = _deadline.get()
    addresses = [a for a in _resolve_in_time(host, deadline) if is_permitted(ip_address(a), allowed)]
    if not addresses:
        raise CheckError("address_refused", "The image's host has no public address.")
    for address in addresses[:-1]:
        with suppress(OSError):
            return _open(address, port, min(deadline.seconds_left(), _ONE_ADDRESS_SECONDS), deadline)
    return _open(addresses[-1], port, deadline.seconds_left(), deadline)


def _open(address: str, port: int, timeout: float, deadline: Deadline) -> socket.socket:
    connection = create_connection((address, port), timeout)
    connection.settimeout(deadline.seconds_left())  # bounds the whole TLS handshake
    return connection


def _resolve_in_time(host: str, deadline: Deadline) -> list[str]:
    """The resolver takes no timeout, so it runs in a thread that can be left behind."""
    answer: Future[list[str]] = Future()

    def look_up() -> None:
        try:
            answer.set_result(resolve(host))
        except (OSError, ValueError) as error:
            answer.set_exception(error)

    threading.Thread(target=look_up, daemon=True).start()
    return answer.result(deadline.seconds_left())
