"""The detectors under study. Each is fitted to some samples, and gives a function that scores others."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from chromatell.detector import Detector
from chromatell.features.fid import Floats, Fncc, fid_features, fncc_matrices, kurtosis, sub_bands
from chromatell_lab.paper.gauge import Gauge, each
from chromatell_lab.paper.metrics import Scores, from_margins
from chromatell_lab.paper.samples import Samples, first_of_each, labels

Scorer = Callable[[Samples], Scores]
Method = Callable[[Samples], Scorer]
Describer = Callable[[Samples], Floats]

_TUNING_IMAGES = range(30, 300)  # of each class: as many as `_TUNING_PIXELS` hold
_TUNING_PIXELS = 30e6
_PIXELS = each("Size", lambda image: image.width * image.height)
_FOLDS = 3
_GRID = [{"gamma": [gamma], "C": [1, 10, 100]} for gamma in (0.01, 0.1, 1)]  # A tie goes to the smoothest.


@dataclass(frozen=True)
class Reading:
    """An answer to the paper's two open points."""

    wavelet: str
    fncc: Fncc

    def __str__(self) -> str:
        return f"`{self.wavelet}`, `{self.fncc}`"


def readings(wavelets: Sequence[str]) -> list[Reading]:
    return [Reading(wavelet, fncc) for wavelet in wavelets for fncc in get_args(Fncc)]


def _fold_auc(svm: SVC, rows: Floats, generated: NDArray[np.bool_]) -> float:
    """scikit-learn's own scorer spends longer on checking its input than these SVMs take to fit."""
    margins = svm.decision_function(rows)
    return float(np.sign(margins[generated, None] - margins[~generated]).mean() + 1) / 2


def svm_on(describe: Describer) -> Method:
    """The paper's classifier: an RBF SVM, its C and gamma from a grid search."""

    def fit(fitted: Samples) -> Scorer:
        search = GridSearchCV(SVC(class_weight="balanced"), _GRID, scoring=_fold_auc, cv=_FOLDS)
        svm = make_pipeline(StandardScaler(), search).fit(describe(fitted), labels(fitted))
        return lambda scored: from_margins(labels(scored), svm.decision_function(describe(scored)))

    return fit


def fid(gauge: Gauge, reading: Reading, level: int = 1) -> Method:
    measure = each(
        f"FID, {reading.wavelet}, {reading.fncc}, level {level}",
        lambda image: fid_features(np.asarray(image), reading.wavelet, reading.fncc, level),
    )
    return svm_on(lambda samples: gauge(samples, measure))


def fid_among_all(gauge: Gauge, reading: Reading) -> Describer:
    """Give a reading's features from one measure of every FNCC, as they can share the transform."""

    def every_fncc(image: Image.Image) -> list[float]:
        bands = sub_bands(np.asarray(image), reading.wavelet)
        return [kurtosis(matrix) for fncc in get_args(Fncc) for matrix in fncc_matrices(bands, fncc)]

    measure = each(f"Every FNCC, {reading.wavelet}", every_fncc)
    start = 3 * get_args(Fncc).index(reading.fncc)
    return lambda samples: gauge(samples, measure)[:, start : start + 3]


def retuned(gauge: Gauge, candidates: list[Reading], fitted: Samples) -> Reading:
    """Give the reading that best separates these samples, out of fold."""
    affordable = round(_TUNING_PIXELS / gauge(fitted, _PIXELS).mean())
    sample = first_of_each(fitted, min(max(affordable, _TUNING_IMAGES.start), _TUNING_IMAGES.stop))

    def auc(reading: Reading) -> float:
        svm, rows = make_pipeline(StandardScaler(), SVC()), fid_among_all(gauge, reading)(sample)
        return float(cross_val_score(svm, rows, labels(sample), scoring=_fold_auc, cv=_FOLDS).mean())

    return max(candidates, key=auc)


def size_alone(gauge: Gauge) -> Method:
    """What a detector scores that knows how many pixels a picture has, and looks at none of them."""
    return svm_on(lambda samples: np.log(gauge(samples, _PIXELS)))


def product_model(gauge: Gauge, path: Path) -> tuple[Scorer, str]:
    """Score as the service does, flagging at `likely`. Also gives the model's version."""
    detector = Detector(path)

    def judge(image: Image.Image) -> tuple[float, bool]:
        image.save(file := io.BytesIO(), "PNG", compress_level=0)
        judgement = detector.judge(file.getvalue())
        return judgement["score"] or 0, judgement["verdict"] == "likely"

    def score(samples: Samples) -> Scores:
        values, flagged = gauge(samples, each(f"Model {detector.version}", judge)).T
        return Scores(labels(samples), values, flagged > 0)

    return score, detector.version
