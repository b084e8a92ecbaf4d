"""`chromatell check`: judge files, folders and URLs in this process."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from os.path import isdir  # Unlike Path's, this takes a URL too long to be a file's name.
from pathlib import Path
from typing import final

import click
from threadpoolctl import threadpool_limits
from tqdm import tqdm
from typing_extensions import TypedDict

from chromatell.detector import Detector
from chromatell.errors import CheckError
from chromatell.files import images_in, read_image
from chromatell.report import Failure, Report
from chromatell_server.badges import badge_for
from chromatell_store.machine import usable_cores
from chromatell_store.settings import Settings
from chromatell_worker.fetch import Fetcher


@final
class FailedInput(TypedDict):
    input: str
    error: Failure


def check_inputs(inputs: Iterable[str], settings: Settings, as_json: bool) -> bool:
    """Print a line for each image, in order, and tell whether all got a verdict."""
    detector = Detector(settings.model, settings.trust_anchors)

    def check(name: str) -> Report | FailedInput:
        try:
            return Report(input=name, **detector.judge(_read(name, settings)))
        except CheckError as error:
            return FailedInput(input=name, error=error.as_failure())

    names = list(_walk(inputs))
    all_judged = True
    pool = ThreadPoolExecutor(usable_cores())  # Pillow, PyWavelets and NumPy release the GIL.
    try:
        with threadpool_limits(1):
            for result in tqdm(pool.map(check, names), total=len(names), disable=None, leave=False, delay=1):
                all_judged &= "error" not in result
                tqdm.write(json.dumps(result) if as_json else _in_words(result))
                sys.stdout.flush()
    finally:
        pool.shutdown(cancel_futures=True)
    return all_judged


def _walk(inputs: Iterable[str]) -> Iterator[str]:
    for name in inputs:
        images = images_in(Path(name)) if isdir(name) else []  # noqa: PTH112
        # A folder without images stays as it is, to be reported.
        yield from map(str, images) if images else [name]


def _read(name: str, settings: Settings) -> bytes:
    if re.match(r"[a-z][a-z0-9+.-]*://", name, re.IGNORECASE):
        return Fetcher(settings.fetch_allow, settings.fetch_timeout).fetch(name)
    if isdir(name):  # noqa: PTH112
        raise CheckError("no_images", "The folder holds no image files.")
    return read_image(Path(name))


def _in_words(result: Report | FailedInput) -> str:
    name = click.format_filename(result["input"] or "")
    if "error" in result:
        return f"{name}: error: {result['error']['message']}"
    score = "" if result["score"] is None else f" (pixel score {result['score']:.2f})"
    reasons = "".join(f"\n  {evidence['text']}" for evidence in result["evidence"])
    badge = badge_for(result["verdict"], result["provenance"])
    return f"{name}: {badge['text']}{score}{reasons}"
