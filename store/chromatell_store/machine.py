"""What this process may use of its machine."""

import math
import os
import resource
from contextlib import suppress
from pathlib import Path

CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")  # such as Docker's `--cpus`


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # Without a quota it says "max".
        quota, period = map(int, CPU_QUOTA.read_text().split())
        return min(cores, math.ceil(quota / period))
    return cores


def allow_many_connections() -> None:
    """The usual limit on open files is 1,024, or 256 on macOS, which allows no more than 10,240."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_240)), hard))
