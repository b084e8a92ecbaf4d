"""`chromatell serve`: run Redis, the API and the workers until told to stop."""

import math
import os
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from pathlib import Path

from redis import RedisError

from chromatell.errors import SetupError
from chromatell_server.children import Child, restart_dead, stop
from chromatell_server.first_run import make_missing_credentials, prepare_database
from chromatell_server.local_redis import start_redis
from chromatell_store.cache import connect, require_answer
from chromatell_store.logs import start_logging
from chromatell_store.schedule import Schedule
from chromatell_store.settings import Settings

_START_SECONDS = 120


class _Service:
    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._children: list[Child] = []
        self._stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # `nohup` keeps working
                signal.signal(number, lambda *_: self._stopping.set())

    def add(self, child: Child) -> Child:
        """It will be stopped before those added earlier."""
        self._cleanup.callback(stop, [child])
        self._children.append(child)
        return child

    def wait_until(self, is_ready: Callable[[], object], seconds: float) -> None:
        end = time.monotonic() + seconds
        while not self._stopping.wait(0.02):
            if ended := [child.name for child in self._children if not child.running]:
                raise SetupError(f"{ended[0]} could not start.")
            with suppress(RedisError, OSError):
                if is_ready():
                    return
            if time.monotonic() > end:
                raise SetupError(f"The service was not ready within {seconds} seconds.")
        raise SystemExit

    def watch(self) -> None:
        while not self._stopping.wait(1):
            restart_dead(self._children)


def serve(settings: Settings) -> None:
    start_logging(settings.log_level)
    with ExitStack() as cleanup:
        service = _Service(cleanup)
        listener = cleanup.enter_context(_listen(settings.host, settings.port))
        if redis_url := settings.redis_url:
            require_answer(connect(redis_url))
        else:
            folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="chromatell-"))
            local_redis, redis_url = start_redis(Path(folder))
            service.add(local_redis)
            service.wait_until(connect(redis_url).ping, _START_SECONDS)

        env = os.environ | {
            "CHROMATELL_REDIS_URL": redis_url,
            "CHROMATELL_DATA_DIR": str(settings.data_dir),
            "CHROMATELL_WORKERS": str(settings.workers),
        }
        if settings.workers:  # It loads the model while the database is set up.
            worker = service.add(
                Child("The worker", [sys.executable, "-P", "-m", "chromatell_server", "worker"], env)
            )
        prepare_database(settings)
        service.add(Child("The API", _api_command(listener), env, fds=[listener.fileno()]))
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
        port, schedule = listener.getsockname()[1], Schedule(connect(redis_url))
        service.wait_until(lambda: _is_healthy(host, port), _START_SECONDS)
        if settings.workers:  # It may have a backbone to download.
            service.wait_until(lambda: worker.process.pid in schedule.pids_here(), math.inf)

        _show_credentials(make_missing_credentials(settings))
        authority = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        print(f"Chromatell is running. Open http://{authority}/ to get started. Ctrl-C stops it.", flush=True)
        service.watch()


def _listen(host: str, port: int) -> socket.socket:
    """Bind here and not in gunicorn, to fail early and plainly, and to learn which port 0 became."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise SetupError(
            f"Cannot listen on {host} port {port}: {error.strerror}. See --host and --port."
        ) from error


def _show_credentials(credentials: dict[str, str]) -> None:
    if credentials:
        lines = [f"  {name + ':':10}{value}" for name, value in credentials.items()]
        print("Keep these, as they are shown only once:", *lines, sep="\n", flush=True)


def _api_command(listener: socket.socket) -> list[str]:
    options = ["--config=python:chromatell_server.gunicorn_config", f"--bind=fd://{listener.fileno()}"]
    return [sys.executable, "-P", "-m", "gunicorn", *options]


def _is_healthy(host: str, port: int) -> bool:
    with closing(HTTPConnection(host, port, timeout=1)) as connection:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
