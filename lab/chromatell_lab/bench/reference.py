"""The paper's features, one step at a time in float64, which the tests also hold the fast ones to."""

from itertools import combinations
from typing import Any

import numpy as np
import pywt
from numpy.typing import NDArray
from scipy.signal import correlate
from scipy.stats import kurtosis, pearsonr

from chromatell.features.fid import FNCC, WAVELET, Fncc

_MAPPED = {
    "approximation map": [0],
    "horizontal map": [1],
    "vertical map": [2],
    "map": [3],
    "detail map": [1, 2, 3],
}


def reference_fid(
    pixels: NDArray[Any], wavelet: str = WAVELET, fncc: Fncc = FNCC, level: int = 1
) -> list[float]:
    channels = []
    for index in range(3):
        approximation, details, *_ = pywt.wavedec2(pixels[..., index].astype(float), wavelet, level=level)
        channels.append([approximation, *details])
    features = []
    for first, second in combinations(channels, 2):
        if fncc == "matrix":
            matrix = [[pearsonr(a.ravel(), b.ravel()).statistic for b in second] for a in first]
        else:
            a, b = (np.array(bands)[_MAPPED[fncc]] for bands in (first, second))
            a, b = a - a.mean(), b - b.mean()
            matrix = sum(map(correlate, a, b)) / np.sqrt((a**2).sum() * (b**2).sum())
        features.append(kurtosis(matrix, axis=None, fisher=False))
    return features
