"""A worker's scoring processes, one a core, and the line of images that wait for them."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections import defaultdict
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing import Pipe
from typing import Any

from chromatell.errors import CheckError, SetupError
from chromatell_store.cache import CHECK_DEADLINE
from chromatell_store.checks import LOST
from chromatell_store.meter import Meter
from chromatell_store.settings import Settings
from chromatell_worker.spool import File
from chromatell_worker.tasks import TOO_COMPLEX, Fingerprint, Judge

log = logging.getLogger(__name__)
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")


class _Scorer:
    def __init__(self, settings: Settings) -> None:
        self.pipe, theirs = Pipe()
        with theirs:
            command = [sys.executable, "-P", "-m", "chromatell_worker.scorer", str(theirs.fileno())]
            self.process = subprocess.Popen(
                command, env=os.environ | _ONE_THREAD, pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL
            )
        self._files = (settings.model, settings.trust_anchors)
        self.pipe.send(self._files)

    def await_model(self) -> str:
        """Give its version."""
        try:
            while (answer := self.pipe.recv()) is None:  # It is starting afresh.
                self.pipe.send(self._files)
        except (EOFError, ConnectionError) as error:
            raise SetupError("A scoring process ended while it loaded the model.") from error
        if isinstance(answer, SetupError):
            raise answer
        return str(answer)

    def ask(self, task: Judge | Fingerprint, data: bytes) -> object:
        """Give None, with the process ended, if it does not answer."""
        with suppress(EOFError, OSError):
            self.pipe.send(task)
            self.pipe.send_bytes(data)
            if self.pipe.poll(CHECK_DEADLINE):
                return self.pipe.recv()
        self.end()
        return None

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        self.pipe.close()


@dataclass(eq=False)
class _Turn:
    task: Judge | Fingerprint
    file: File
    owner: str
    is_urgent: bool
    answer: Future[Any] = field(default_factory=Future)


class Scorers:
    def __init__(self, settings: Settings, meter: Meter) -> None:
        self._settings, self._meter = settings, meter
        self._line: list[_Turn] = []
        self._seconds_spent: defaultdict[str, float] = defaultdict(float)  # on each owner who is in the line
        self._changed = threading.Condition()
        self._is_closed = False
        self.count = max(1, settings.workers)
        scorers = [_Scorer(settings) for _ in range(self.count)]
        for scorer in scorers:
            self.version = scorer.await_model()
        self._feeders = [
            threading.Thread(target=self._feed, args=[scorer], daemon=True) for scorer in scorers
        ]
        for feeder in self._feeders:
            feeder.start()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
        for feeder in self._feeders:
            feeder.join(1)  # One that is busy loses its scorer when this process ends.

    def run(self, task: Judge | Fingerprint, file: File, owner: str, is_urgent: bool) -> Any:
        turn = _Turn(task, file, owner, is_urgent)
        with self._changed:
            self._line.append(turn)
            self._changed.notify()
        try:
            return turn.answer.result(CHECK_DEADLINE)
        except TimeoutError:
            turn.answer.cancel()
            raise CheckError(**LOST) from None

    def _feed(self, scorer: _Scorer) -> None:
        while not self._is_closed:
            scorer = self._alive(scorer)
            if (turn := self._next_turn()) and turn.answer.set_running_or_notify_cancel():
                start = time.monotonic()
                scorer, answer = self._serve(scorer, turn)
                self._charge(turn.owner, time.monotonic() - start)
                if isinstance(answer, Exception):
                    turn.answer.set_exception(answer)
                else:
                    turn.answer.set_result(answer)
        scorer.end()

    def _next_turn(self) -> _Turn | None:
        """By time spent and not by count, so that one owner's huge images do not hold up the others'."""
        with self._changed:
            self._changed.wait_for(lambda: self._line or self._is_closed, timeout=1)
            if not self._line:
                return None
            turn = min(self._line, key=lambda turn: (not turn.is_urgent, self._seconds_spent[turn.owner]))
            self._line.remove(turn)
            return turn

    def _charge(self, owner: str, seconds: float) -> None:
        self._meter.time("scoring", seconds)
        with self._changed:
            self._seconds_spent[owner] += seconds
            if all(turn.owner != owner for turn in self._line):
                del self._seconds_spent[owner]

    def _serve(self, scorer: _Scorer, turn: _Turn) -> tuple[_Scorer, object]:
        """An image gets a second scorer, since the first may have been killed for no fault of its own."""
        try:
            data = turn.file.read()
        except (OSError, ValueError) as error:  # Its job may have given up, and closed it.
            return scorer, error
        for _ in range(2):
            scorer = self._alive(scorer)
            if (answer := scorer.ask(turn.task, data)) is not None:
                return scorer, answer
            if scorer.process.returncode == -signal.SIGPROF:
                return scorer, CheckError(**TOO_COMPLEX)
        return scorer, CheckError("decoder_crashed", "The image file crashes its decoder.")

    def _alive(self, scorer: _Scorer) -> _Scorer:
        while scorer.process.poll() is not None:
            log.warning("A scorer ended; restarting.", extra={"status": scorer.process.returncode})
            self._meter.count("scorer_restarts")
            try:
                scorer.end()
                scorer = _Scorer(self._settings)
                self.version = scorer.await_model()  # The file may have been replaced.
            except (SetupError, OSError) as error:
                log.error("A scorer cannot start: %s", error)
                scorer.end()
                time.sleep(1)
        return scorer
