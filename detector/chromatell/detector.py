"""Bytes in, judgement out."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from chromatell.decode import Picture, decode
from chromatell.features.extract import extract, is_flat
from chromatell.files import sha256_of
from chromatell.limits import MIN_SIDE
from chromatell.model import read_model
from chromatell.report import Evidence, Judgement, Verdict
from chromatell.verdict import FLAT, TOO_SMALL, decide


def why_unscorable(picture: Picture) -> Evidence | None:
    if picture.short_side < MIN_SIDE:
        return TOO_SMALL
    return FLAT if is_flat(picture) else None


def _keep_freed_memory() -> None:
    """Once glibc has seen a block this large freed, it reuses smaller ones and does not unmap them.

    Otherwise a third of a check goes on page faults for its temporary arrays.
    """
    np.empty(30 << 20, np.uint8)


class Detector:
    """A loaded model. Threads may share one."""

    def __init__(self, model_path: Path) -> None:
        self.model, self.version = read_model(model_path)
        _keep_freed_memory()

    def judge(self, data: bytes) -> Judgement:
        picture = decode(data)
        verdict: Verdict
        if reason := why_unscorable(picture):
            score, verdict, evidence = None, "unsure", [reason.copy()]
        else:
            features = extract(picture, self.model.features)
            score = round(float(self.model.scores(features[None])[0]), 5)
            verdict, evidence = decide(score, self.model.band_for(picture.short_side))
        return Judgement(
            sha256=sha256_of(data), verdict=verdict, score=score, evidence=evidence, model=self.version
        )


@lru_cache(maxsize=4)
def load_detector(model_path: Path) -> Detector:
    return Detector(model_path)
