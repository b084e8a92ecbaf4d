"""`chromatell serve`: run Redis, the API and the workers until told to stop."""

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

from redis import Redis, RedisError

from chromatell.backbone.encoder import prepare_graph
from chromatell.errors import SetupError
from chromatell.model import read_model
from chromatell_server.children import Child, restart_dead, stop
from chromatell_server.first_run import prepare_database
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

    def add(self, children: list[Child], is_ready: Callable[[], object]) -> None:
        """Wait until the children serve. They will be stopped together, before those added earlier."""
        self._cleanup.callback(stop, children)
        self._children += children
        end = time.monotonic() + _START_SECONDS
        while not self._stopping.wait(0.05):
            if ended := [child.name for child in self._children if not child.running]:
                raise SetupError(f"{ended[0]} could not start.")
            with suppress(RedisError, OSError):
                if is_ready():
                    return
            if time.monotonic() > end:
                raise SetupError(f"The service was not ready within {_START_SECONDS} seconds.")
        raise SystemExit

    def watch(self) -> None:
        while not self._stopping.wait(1):
            restart_dead(self._children)


def serve(settings: Settings) -> None:
    start_logging(settings.log_level)
    # Here and not in the workers, so that a slow download is not taken for a failed start.
    if settings.workers and (features := read_model(settings.model)[0].features).backbone:
        prepare_graph(features.overview_side)
    with ExitStack() as cleanup:
        service = _Service(cleanup)
        listener = cleanup.enter_context(_listen(settings.host, settings.port))
        if redis_url := settings.redis_url:
            require_answer(connect(redis_url))
        else:
            folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="chromatell-"))
            local_redis, redis_url = start_redis(Path(folder))
            service.add([local_redis], connect(redis_url).ping)
        _show_credentials(prepare_database(settings))

        env = os.environ | {
            "CHROMATELL_REDIS_URL": redis_url,
            "CHROMATELL_DATA_DIR": str(settings.data_dir),
            "CHROMATELL_WORKERS": str(settings.workers),
        }
        api = Child("The API", _api_command(listener), env, fds=[listener.fileno()])
        worker_command = [sys.executable, "-P", "-m", "chromatell_server", "worker"]
        workers = [Child("The worker", worker_command, env)] if settings.workers else []
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
        port, redis = listener.getsockname()[1], connect(redis_url)
        service.add([api, *workers], lambda: _are_working(workers, redis) and _is_healthy(host, port))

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


def _are_working(workers: list[Child], redis: Redis) -> bool:
    return {child.process.pid for child in workers} <= Schedule(redis).pids_here()


def _is_healthy(host: str, port: int) -> bool:
    with closing(HTTPConnection(host, port, timeout=1)) as connection:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
