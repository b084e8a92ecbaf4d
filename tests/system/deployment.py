"""docker-compose.yml's commands and settings, run as plain processes against a real Redis and PostgreSQL."""

import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import requests
import yaml

from chromatell_lab.rig.service import COMMAND, Client, descendants, environment, wait_until
from chromatell_server.local_redis import redis_program
from chromatell_store.cache import connect
from chromatell_store.schedule import Schedule

SECRETS = {
    "REDIS_PASSWORD": "for-redis",
    "POSTGRES_PASSWORD": "for-postgres",
    "CHROMATELL_ADMIN_PASSWORD": "for the admin",
}


def compose_config(folder, variables):
    shutil.copy(Path(__file__).parents[2] / "docker-compose.yml", folder)
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
    return subprocess.run(
        ["docker-compose", "config"], cwd=folder, env=environment(), capture_output=True, text=True
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Container:
    def __init__(self, command, env, log):
        self.command, self.env, self.log = command, env, log
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, env=self.env, cwd=self.log.parent, stdout=log, stderr=log
            )

    def processes(self):
        return [psutil.Process(self.process.pid), *descendants(self.process.pid)]

    def kill(self):
        if self.process.poll() is None:
            for process in self.processes():
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()


class Deployment(Client):
    key, password = "a-key-for-the-tests", SECRETS["CHROMATELL_ADMIN_PASSWORD"]

    def __init__(self, folder, database_url, **settings):
        self._folder, self.database_url, self.containers = folder, database_url, []
        settings = {"api_key": self.key, "fetch_allow": "127.0.0.1/32", "key_rate_limit": 100_000, **settings}
        variables = SECRETS | {f"CHROMATELL_{name.upper()}": value for name, value in settings.items()}
        self.services = yaml.safe_load(compose_config(folder, variables).stdout)["services"]
        self._redis_port, self._port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{self._port}"

    def __enter__(self):
        options = ["--bind", "127.0.0.1", "--port", str(self._redis_port)]
        self.redis_server = self._run(
            "redis", [redis_program(), *self.services["redis"]["command"][1:], *options]
        )
        self.redis = connect(self._environment("api")["CHROMATELL_REDIS_URL"])
        try:
            wait_until(lambda: "Ready to accept" in self.redis_server.log.read_text())
            self.api, self.workers = self.add("api"), [self.add("worker"), self.add("worker")]
            self.await_health()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        for container in self.containers:
            container.kill()

    def add(self, service, **settings):
        return self._run(service, [*COMMAND, *self.services[service]["command"]], **settings)

    def await_health(self):
        def is_healthy():
            with suppress(requests.ConnectionError):
                ready = requests.get(f"{self.url}/readyz").ok
                return ready and {w.process.pid for w in self.workers} <= Schedule(self.redis).pids_here()

        wait_until(is_healthy, 120)

    def passes_health_check(self, service):
        _, program, *arguments = self.services[service]["healthcheck"]["test"]
        command = {"python": [sys.executable], "chromatell": COMMAND}[program]
        return subprocess.run([*command, *arguments], env=self._environment(service)).returncode == 0

    def _run(self, service, command, **settings):
        log = self._folder / f"{service}-{len(self.containers)}.log"
        self.containers.append(Container(command, self._environment(service, **settings), log))
        return self.containers[-1]

    def _environment(self, service, **settings):
        """Only the addresses differ from the file's."""
        given = {name: str(value) for name, value in self.services[service]["environment"].items()}
        redis_url = given.get("CHROMATELL_REDIS_URL", "").replace(
            "redis:6379", f"127.0.0.1:{self._redis_port}"
        )
        local = {"redis_url": redis_url, "database_url": self.database_url, "port": self._port}
        return given | environment(**local | settings)
