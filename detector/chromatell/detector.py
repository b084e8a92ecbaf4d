"""Bytes in, judgement out."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from chromatell.backbone.encoder import load_encoder
from chromatell.decode import Picture, decode
from chromatell.features.extract import extract
from chromatell.files import sha256_of
from chromatell.model import band_for, read_model
from chromatell.provenance import read_provenance
from chromatell.quality import measure_quality, why_degraded, why_unscorable
from chromatell.report import ErrorRates, Evidence, Judgement, Verdict
from chromatell.trust import read_trust_anchors, version_with_anchors
from chromatell.verdict import decide, error_rates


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
        if self.model.features.backbone:  # If it cannot be had, that should show now and not in a check.
            load_encoder(self.model.features.overview_side)
        _keep_freed_memory()

    def judge(self, data: bytes) -> Judgement:
        return self.judge_picture(decode(data), data, sha256_of(data))

    def judge_picture(self, picture: Picture, data: bytes, sha256: str) -> Judgement:
        """For a caller that has decoded and hashed `data` already."""
        score, verdict, evidence, rates = self._from_pixels(picture)
        findings = read_provenance(data, self._trust_anchors)
        verdict, evidence = findings.with_pixels(verdict, evidence)
        return Judgement(
            sha256=sha256,
            verdict=verdict,
            score=score,
            evidence=evidence,
            model=self.version,
            provenance=findings.provenance,
            error_rates=rates,
        )

    def _from_pixels(
        self, picture: Picture
    ) -> tuple[float | None, Verdict, list[Evidence], ErrorRates | None]:
        if reason := why_unscorable(picture):
            return None, "unsure", [reason.copy()], None
        features = np.concatenate(list(extract(picture, self.model.features).values()), dtype=np.float32)
        score = round(float(self.model.scores(features[None])[0]), 5)
        if reason := why_degraded(measure_quality(picture)):
            return score, "unsure", [reason.copy()], None
        [subject] = self.model.subject_classifier.subjects(features[None])
        band = band_for(self.model.bands, subject, picture.short_side)
        return score, *decide(score, band), error_rates(band)


@lru_cache(maxsize=4)
def load_detector(model_path: Path, trust_anchors: Path | None = None) -> Detector:
    return Detector(model_path, trust_anchors)
