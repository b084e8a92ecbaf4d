"""The studies of FID's settings: its wavelet and FNCC, its statistic and its level."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy.stats import skew

from chromatell.features.fid import Floats, fncc_matrices, kurtosis, sub_bands
from chromatell_lab.paper.gauge import Gauge, each
from chromatell_lab.paper.methods import Method, Reading, fid, fid_among_all, svm_on
from chromatell_lab.paper.samples import Samples, Split, first_of_each, treated
from chromatell_lab.paper.treatments import MIDDLE_DAMAGES, SMALL

CHOICE_IMAGES = 150  # of each class
LEVEL_IMAGES = 1000  # of each class, as in the paper
LEVELS = (1, 2, 3, 4)
STATISTICS: dict[str, Callable[[Floats], float]] = {
    # A map's mean is exactly 0, and its rounding error would give the picture's size away.
    "mean": lambda matrix: round(float(matrix.mean(dtype=np.float64)), 7),
    "standard deviation": np.std,
    "skewness": lambda matrix: float(np.nan_to_num(skew(matrix, axis=None))),
    "kurtosis": kurtosis,
}


@dataclass(frozen=True)
class Aucs:
    original: float
    one_size: float


@dataclass(frozen=True)
class Trial:
    reading: Reading
    aucs: Aucs
    damaged: list[float]  # fitted to originals and scored under each of `MIDDLE_DAMAGES`

    @property
    def merit(self) -> float:
        """How near it comes to the paper, whose method is near 1 with and without damage."""
        return float(np.mean([self.aucs.original, *self.damaged]))


def halves(fitted: Samples) -> Split:
    sample = first_of_each(fitted, CHOICE_IMAGES)
    return Split(sample[::2], sample[1::2])


def try_reading(gauge: Gauge, reading: Reading, split: Split) -> Trial:
    method = svm_on(fid_among_all(gauge, reading))
    score = method(split.fitted)
    damaged = [score(treated(split.scored, damage)).auc for damage in MIDDLE_DAMAGES]
    return Trial(reading, Aucs(score(split.scored).auc, _auc(method, split.treated(SMALL))), damaged)


def try_statistics(gauge: Gauge, reading: Reading, split: Split) -> dict[str, Aucs]:
    def summarise(image: Image.Image) -> list[float]:
        matrices = fncc_matrices(sub_bands(np.asarray(image), reading.wavelet), reading.fncc)
        return [statistic(matrix) for statistic in STATISTICS.values() for matrix in matrices]

    measure = each(f"Statistics, {reading.wavelet}, {reading.fncc}", summarise)

    def method(index: int) -> Method:
        return svm_on(lambda samples: gauge(samples, measure)[:, 3 * index : 3 * index + 3])

    return {name: _aucs(method(index), split) for index, name in enumerate(STATISTICS)}


def level_split(main: Split) -> Split:
    return main.balanced(round(LEVEL_IMAGES * 5 / 6), round(LEVEL_IMAGES / 6))


def try_levels(gauge: Gauge, reading: Reading, split: Split) -> dict[str, Aucs]:
    return {f"level {level}": _aucs(fid(gauge, reading, level), split) for level in LEVELS}


def _aucs(method: Method, split: Split) -> Aucs:
    return Aucs(_auc(method, split), _auc(method, split.treated(SMALL)))


def _auc(method: Method, split: Split) -> float:
    return method(split.fitted)(split.scored).auc
