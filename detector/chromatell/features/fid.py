"""The three FID features of Tang et al. (2021): how a picture's colour channels are tied together."""

from itertools import combinations
from typing import Any, Literal

import numpy as np
import pywt
from numpy.typing import NDArray

Fncc = Literal["matrix", "map"]
Floats = NDArray[np.floating[Any]]
PAIRS = list(combinations(range(3), 2))


def fid_features(pixels: NDArray[Any], wavelet: str = "haar", fncc: Fncc = "matrix") -> Floats:
    """Give the kurtosis of the FNCC of the channel pairs RG, RB and GB of a (height, width, 3) image.

    The paper can be read two ways. With "matrix", FNCC is the 4×4 Pearson coefficients between two
    channels' level-1 sub-bands. With "map", it is the normalised cross-correlation of their diagonal
    sub-bands over every shift. Kurtosis is Pearson's (3 for a normal distribution), or 0 where undefined.
    """
    channels = np.ascontiguousarray(np.moveaxis(pixels, -1, 0), dtype=np.float64)
    approximation, details = pywt.dwt2(channels, wavelet)
    correlate = {"matrix": _band_matrices, "map": _shift_maps}[fncc]
    return np.array([_kurtosis(matrix) for matrix in correlate([approximation, *details])])


def _band_matrices(bands: list[Floats]) -> list[Floats]:
    rows = _normalised(np.stack(bands, axis=1)).reshape(12, -1)
    pearson = (rows @ rows.T).reshape(3, 4, 3, 4)
    return [pearson[a, :, b] for a, b in PAIRS]


def _shift_maps(bands: list[Floats]) -> list[Floats]:
    diagonal = _normalised(bands[3])
    height, width = diagonal.shape[1:]
    # Padding to twice the size keeps shifts from wrapping. It adds one row and column that are no shift.
    spectra = np.fft.rfft2(diagonal, (2 * height, 2 * width))
    maps = (np.fft.irfft2(spectra[a] * spectra[b].conj()) for a, b in PAIRS)
    return [np.delete(np.delete(shifts, height, axis=0), width, axis=1) for shifts in maps]


def _normalised(bands: Floats) -> Floats:
    """Give each band mean 0 and length 1. A constant band becomes zeros and correlates with nothing."""
    centred: Floats = bands - bands.mean(axis=(-2, -1), keepdims=True)
    length = np.sqrt(np.einsum("...ij,...ij->...", centred, centred))[..., None, None]
    centred /= np.where(length > 1e-6, length, np.inf)
    return centred


def _kurtosis(matrix: Floats) -> float:
    squares = np.square(matrix - matrix.mean())
    variance = squares.mean()
    return float(np.square(squares).mean() / variance**2) if variance > 1e-24 else 0.0
