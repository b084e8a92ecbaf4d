"""The process that decodes strangers' files, one at a time and under caps. It opens no store."""

import os
import re
import resource
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

import pillow_heif
import psutil
from PIL import AvifImagePlugin

from chromatell.backbone.encoder import PROVIDER_VARIABLE
from chromatell.decode import decode
from chromatell.detector import Detector
from chromatell.errors import CheckError, SetupError
from chromatell.report import FLAGGED
from chromatell_worker.tasks import (
    CPU_SECONDS,
    LEAST_FOR_IMAGES,
    MEMORY,
    TOO_COMPLEX,
    Fingerprint,
    Judge,
    Judged,
)

# Pillow says the same of bad data as of an allocation that the cap refused.
_MAYBE_MEMORY = re.compile("(?i)broken data stream|create decoder|decode next frame|memory")


def main(worker: Connection) -> None:
    # A process has one core, and each thread's stack would count against the cap.
    AvifImagePlugin.DEFAULT_MAX_THREADS = pillow_heif.options.DECODE_THREADS = 1
    try:
        detector = Detector(*worker.recv())
    except SetupError as error:
        worker.send(error)
        return
    if "chromatell.backbone.graph" in sys.modules:  # It has just built that, and would keep the memory.
        worker.send(None)
        os.execv(sys.executable, sys.orig_argv)
    for number in (signal.SIGINT, signal.SIGTERM):  # The worker still needs it for the jobs in hand.
        signal.signal(number, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A dump would hold the image.
    # Only Linux enforces it, and a GPU's runtime maps far more than it uses.
    if sys.platform == "linux" and not os.environ.get(PROVIDER_VARIABLE):
        used = psutil.Process().memory_info()
        cap = used.data + max(MEMORY - used.rss, LEAST_FOR_IMAGES)
        resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
    worker.send(detector.version)
    while True:
        task = worker.recv()
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)  # Its signal ends the process, even within C code.
        worker.send(_answer(detector, task, worker.recv_bytes()))


def _answer(detector: Detector, task: Judge | Fingerprint, data: bytes) -> object:
    try:
        return _judge(detector, task, data) if isinstance(task, Judge) else _fingerprint(data)
    except CheckError as error:
        message = error.message
        if error.code == "damaged" and _MAYBE_MEMORY.search(str(error.__cause__)):
            message = "The image file is damaged, or takes too much memory to decode."
        return CheckError(error.code, message)  # without its traceback, which holds the pixels
    except MemoryError:
        return CheckError(**TOO_COMPLEX)


def _judge(detector: Detector, task: Judge, data: bytes) -> Judged:
    picture, judgement = decode(data), task.cached
    if judgement is None or judgement["model"] != detector.version:
        judgement = detector.judge_picture(picture, data, task.sha256)
    if not task.wants_examination(judgement["verdict"] in FLAGGED):
        return Judged(judgement, None)
    from chromatell_worker.examine import examine  # Its imports would add a third to the start-up.

    return Judged(judgement, examine(picture, data, judgement, detector.model, task.keep_pixels))


def _fingerprint(data: bytes) -> int:
    from chromatell_worker.examine import perceptual_hash

    return perceptual_hash(decode(data))


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):  # The worker has ended.
        main(Connection(int(sys.argv[1])))
