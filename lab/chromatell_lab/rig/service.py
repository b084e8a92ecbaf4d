"""`chromatell serve` as a user starts it."""

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil
import requests

from chromatell.errors import SetupError
from chromatell_lab.rig.moderator import Moderator

COMMAND = [sys.executable, "-m", "chromatell_server"]
Found = TypeVar("Found")


def environment(**settings: object) -> dict[str, str]:
    """The user's own settings must not reach a test or a benchmark, which would fill their database."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("CHROMATELL_")}
    return inherited | {f"CHROMATELL_{name.upper()}": str(value) for name, value in settings.items()}


def run_command(*arguments: object, **settings: object) -> subprocess.CompletedProcess[str]:
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=environment(**settings), capture_output=True, text=True, check=False)


def wait_until(condition: Callable[[], Found], seconds: float = 60) -> Found:
    end = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > end:
            raise TimeoutError("Waited in vain.")
        time.sleep(0.05)
    return result


def descendants(pid: int, word: str = "") -> list[psutil.Process]:
    """Give those whose command holds a word."""
    found = []
    for process in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if word in " ".join(process.cmdline()):
                found.append(process)
    return found


class Client:
    url: str
    key: str
    password: str

    def post(self, path: str, **options: Any) -> requests.Response:
        return requests.post(self.url + path, headers={"Authorization": f"Bearer {self.key}"}, **options)

    def check(self, *urls: str, wait: float = 30, priority: str = "feed") -> Any:
        response = self.post("/v1/checks", json={"urls": urls, "wait": wait, "priority": priority})
        response.raise_for_status()
        return response.json()["results"]

    def moderator(self, name: str = "admin", password: str | None = None) -> Moderator:
        return Moderator(self.url, name, password or self.password)


class Service(Client):
    def __init__(
        self, folder: Path, command: Sequence[str | Path] = COMMAND, workers: int = 1, **settings: Any
    ) -> None:
        self._log = folder / "serve.log"
        options = ["--port=0", f"--data-dir={folder / 'data'}", f"--workers={workers}"]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "serve", *options], env=environment(**settings), cwd=folder, stdout=log, stderr=log
            )
        wait_until(lambda: "is running" in self.output or self.process.poll() is not None, seconds=170)
        if self.process.poll() is not None:
            raise SetupError(self.output)
        self.url = self._printed(r"Open (\S+)/ ")
        self.key = settings.get("api_key") or self._printed(r"API key: +(\S+)")
        self.password = settings.get("admin_password") or self._printed(r"Password: +(\S+)")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.send_signal(signal.SIGINT)
        self.process.wait(30)

    @property
    def output(self) -> str:
        return self._log.read_text()

    def processes(self, word: str = "") -> list[psutil.Process]:
        return descendants(self.process.pid, word)

    def _printed(self, pattern: str) -> str:
        found = re.search(pattern, self.output)
        return found[1] if found else ""
