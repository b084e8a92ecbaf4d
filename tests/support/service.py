"""`chromatell serve` as a user starts it."""

import os
import re
import signal
import subprocess
import sys
import time

import psutil
import requests

COMMAND = [sys.executable, "-m", "chromatell_server"]


def environment(**settings):
    """The developer's own settings must not reach a test."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("CHROMATELL_")}
    return inherited | {f"CHROMATELL_{name.upper()}": str(value) for name, value in settings.items()}


def run_command(*arguments, **settings):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=environment(**settings), capture_output=True, text=True, check=False)


def wait_until(condition, seconds=60):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "Waited in vain."
        time.sleep(0.05)
    return result


class Service:
    def __init__(self, folder, command=COMMAND, workers=1, **settings):
        self._log = folder / "serve.log"
        options = ["--port=0", f"--data-dir={folder / 'data'}", f"--workers={workers}"]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "serve", *options], env=environment(**settings), cwd=folder, stdout=log, stderr=log
            )
        wait_until(lambda: "is running" in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        self.url = self._printed(r"Open (\S+)/ ")
        self.key = settings.get("api_key") or self._printed(r"API key: +(\S+)")
        self.password = settings.get("admin_password") or self._printed(r"Password: +(\S+)")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(30)

    @property
    def output(self):
        return self._log.read_text()

    @property
    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def post(self, path, **options):
        return requests.post(self.url + path, headers={"Authorization": f"Bearer {self.key}"}, **options)

    def check(self, *urls, wait=30, priority="feed"):
        response = self.post("/v1/checks", json={"urls": urls, "wait": wait, "priority": priority})
        assert response.status_code == 200, response.text
        return response.json()["results"]

    def _printed(self, pattern):
        found = re.search(pattern, self.output)
        return found and found[1]
