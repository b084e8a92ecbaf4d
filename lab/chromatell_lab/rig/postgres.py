"""A private PostgreSQL, on a socket and with no port."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from sqlalchemy import URL, create_engine

from chromatell.errors import SetupError
from chromatell_lab.rig.service import wait_until


@contextmanager
def postgres() -> Iterator[URL]:
    programs = _programs()
    with TemporaryDirectory(prefix="chromatell-pg-") as folder:
        options: dict[str, Any] = {"cwd": folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        initdb = ["data", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-sync"]
        subprocess.run([programs / "initdb", *initdb], check=True, **options)
        # Nothing here has to outlast a power cut.
        command = [str(programs / "postgres"), "-D", "data", "-k", folder, "-h", "", "-F"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as server:
            try:
                wait_until(lambda: subprocess.call([programs / "pg_isready", "-qh", folder]) == 0)
                yield URL.create(
                    "postgresql+psycopg", "postgres", database="postgres", query={"host": folder}
                )
            finally:
                server.send_signal(signal.SIGQUIT)


def new_database(server: URL) -> URL:
    name = f"test_{uuid4().hex}"
    engine = create_engine(server, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
    engine.dispose()
    return server.set(database=name)


def _programs() -> Path:
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        raise SetupError("PostgreSQL is not installed, or its `initdb` is not on PATH.")
    return Path(found).resolve().parent
