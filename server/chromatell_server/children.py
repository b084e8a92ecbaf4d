"""Child processes that are restarted when they die, and that never outlive this process."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

log = logging.getLogger(__name__)
_PR_SET_PDEATHSIG = 1
_GRACE_SECONDS = 3


class Child:
    def __init__(
        self, name: str, command: Sequence[str], env: Mapping[str, str] | None = None, fds: Sequence[int] = ()
    ) -> None:
        self.name = name
        self._command, self._env, self._fds = command, env, fds
        self.start()

    def start(self) -> None:
        # In a session of its own a child gets no Ctrl-C, so `stop` decides the order.
        self.process = subprocess.Popen(
            self._command,
            env=self._env,
            pass_fds=self._fds,
            stdin=subprocess.DEVNULL,
            start_new_session=True,
            preexec_fn=_end_with_parent,
        )

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    def kill_group(self) -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS says the latter of a zombie
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


def stop(children: Sequence[Child]) -> None:
    for child in children:
        child.process.terminate()
    end = time.monotonic() + _GRACE_SECONDS
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(max(0, end - time.monotonic()))
        child.kill_group()


def restart_dead(children: Iterable[Child]) -> None:
    for child in children:
        if not child.running:
            log.warning("%s ended; restarting.", child.name, extra={"status": child.process.returncode})
            child.kill_group()
            child.start()


def _end_with_parent() -> None:
    """Covers a parent that is killed with no chance to call `stop`."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
