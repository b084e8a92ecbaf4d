"""Bytes in, judgement out."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from chromatell.decode import Picture, decode
from chromatell.features.extract import extract, is_flat
from chromatell.files import sha256_of
from chromatell.limits import MIN_SIDE
from chromatell.model import read_model
from chromatell.provenance import read_provenance
from chromatell.report import Evidence, Judgement, Verdict
from chromatell.trust import read_trust_anchors, version_with_anchors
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

    def __init__(self, model_path: Path, trust_anchors: Path | None = None) -> None:
        self.model, model_version = read_model(model_path)
        self._trust_anchors = read_trust_anchors(trust_anchors)
        self.version = version_with_anchors(model_version, self._trust_anchors)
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
        findings = read_provenance(data, self._trust_anchors)
        verdict, evidence = findings.with_pixels(verdict, evidence)
        return Judgement(
            sha256=sha256_of(data),
            verdict=verdict,
            score=score,
            evidence=evidence,
            model=self.version,
            provenance=findings.provenance,
        )


@lru_cache(maxsize=4)
def load_detector(model_path: Path, trust_anchors: Path | None = None) -> Detector:
    return Detector(model_path, trust_anchors)
