"""The `chromatell` command, start-up included."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from chromatell_lab.bench.baselines import Library
from chromatell_lab.bench.pictures import photo_jpegs
from chromatell_lab.bench.row import Row
from chromatell_lab.rig.service import COMMAND, environment

_FILES = 1000


def measure() -> Iterator[Row]:
    yield Row("chromatell --help", median(_run("--help")[0] for _ in range(5)), "s", at_most=0.3)
    files = photo_jpegs(50, (1080, 1080))
    with TemporaryDirectory() as folder, closing(Library(files)) as library:
        for number, data in enumerate(islice(cycle(files), _FILES)):
            Path(folder, f"{number}.jpg").write_bytes(data)
        yield Row("chromatell check on one file", _run("check", f"{folder}/0.jpg")[0], "s")
        # Half before and half after, so that a drift in the machine's speed favours neither.
        before = library.seconds(_FILES // 4)
        seconds, megabytes = _run("check", "--json", folder)
        alone = _FILES / 2 / (before + library.seconds(_FILES // 4))
    work = f"chromatell check on {_FILES:,} files"
    yield Row(f"{work}, against the library on all cores", _FILES / seconds, "images/s", alone, at_least=0.9)
    early = max(megabytes[: len(megabytes) // 4])
    yield Row(f"{work}: peak memory, against its first quarter", max(megabytes), "MB", early, at_most=1.05)


def _run(*arguments: str) -> tuple[float, list[float]]:
    """Give the seconds that the command took, and samples of its memory."""
    start, megabytes = time.perf_counter(), []
    process = psutil.Popen([*COMMAND, *arguments], env=environment(), stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            megabytes.append(process.memory_info().rss / 1e6)
        time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return time.perf_counter() - start, megabytes
