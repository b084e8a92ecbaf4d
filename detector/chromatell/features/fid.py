"""The three FID features of Tang et al. (2021): how a picture's colour channels are tied together."""

from itertools import combinations
from typing import Any, Literal, get_args

import numpy as np
import pywt
from numpy.typing import NDArray

Fncc = Literal["matrix", "approximation map", "horizontal map", "vertical map", "map", "detail map"]
Floats = NDArray[np.floating[Any]]
PAIRS = list(combinations(range(3), 2))

# The paper names neither. These come closest to its results in `chromatell paper`.
WAVELET = "haar"
FNCC: Fncc = "detail map"

_STRIP = 16  # rows that are turned at a time, which stay in the processor's cache
_MAPPED_BANDS = {
    "approximation map": slice(0, 1),
    "horizontal map": slice(1, 2),
    "vertical map": slice(2, 3),
    "map": slice(3, 4),
    "detail map": slice(1, 4),
}


def fid_features(pixels: NDArray[Any], wavelet: str = WAVELET, fncc: Fncc = FNCC, level: int = 1) -> Floats:
    """Give the kurtosis of each of a (height, width, 3) image's `fncc_matrices`."""
    return np.array([kurtosis(matrix) for matrix in fncc_matrices(sub_bands(pixels, wavelet, level), fncc)])


def fncc_matrices(bands: list[Floats], fncc: Fncc) -> list[Floats]:
    """Give the FNCC of the channel pairs RG, RB and GB, from `sub_bands`.

    The paper can be read several ways. With "matrix", FNCC is the 4×4 Pearson coefficients between two
    channels' sub-bands. With "map", it is the normalised cross-correlation of their diagonal sub-bands over
    every shift. The other maps take the sub-band that they name, or the three detail sub-bands as one.
    A map of details is one peak on a plain, so its kurtosis grows with the image's area.
    """
    if fncc not in get_args(Fncc):
        raise ValueError(f"fncc must be one of {get_args(Fncc)}, not {fncc!r}.")
    return _band_matrices(bands) if fncc == "matrix" else _shift_maps(bands[_MAPPED_BANDS[fncc]])


def sub_bands(pixels: NDArray[Any], wavelet: str, level: int = 1) -> list[Floats]:
    """Give a level's approximation, horizontal, vertical and diagonal sub-band, each (3, rows, columns)."""
    if level < 1:
        raise ValueError(f"The level must be 1 or more, not {level}.")
    bands: list[Floats] = [np.moveaxis(pixels, -1, 0)]
    for _ in range(level):
        low, high = _halves(bands[0], wavelet)
        (approximation, vertical), (horizontal, diagonal) = _halves(low, wavelet), _halves(high, wavelet)
        bands = [approximation, horizontal, vertical, diagonal]
    return bands


def _halves(channels: NDArray[Any], wavelet: str) -> tuple[Floats, Floats]:
    """Transform the columns and leave them as rows. Twice over, it is `pywt.dwt2` in half the time."""
    turned = np.empty(channels.swapaxes(1, 2).shape)
    for top in range(0, channels.shape[1], _STRIP):
        turned[..., top : top + _STRIP] = channels[:, top : top + _STRIP].swapaxes(1, 2)
    low, high = pywt.dwt(turned, wavelet)
    return low, high


def _band_matrices(bands: list[Floats]) -> list[Floats]:
    rows = _normalised(np.stack(bands, axis=1)).reshape(12, -1)
    pearson = (rows @ rows.T).reshape(3, 4, 3, 4)
    return [pearson[a, :, b] for a, b in PAIRS]


def _shift_maps(bands: list[Floats]) -> list[Floats]:
    from scipy import fft  # Slow to import, and the shipped model needs no map.

    _, height, width = bands[0].shape
    joined = _normalised(np.concatenate(bands, axis=1)).astype(np.float32).reshape(3, -1, height, width)
    # Padding keeps shifts from wrapping. What is padded beyond that, for speed, is no shift and is cut out.
    rows, columns = padded = [fft.next_fast_len(2 * side - 1, real=True) for side in (height, width)]
    cross_spectra = np.zeros((len(PAIRS), rows, columns // 2 + 1), np.complex64)
    for channels in joined.swapaxes(0, 1):
        # Rows first, so that those of the padding are never transformed.
        spectra = [fft.fft(fft.rfft(band, columns), rows, axis=0) for band in channels]
        for total, (a, b) in zip(cross_spectra, PAIRS, strict=True):
            total += spectra[a] * spectra[b].conj()
    maps = (fft.irfft2(total, padded) for total in cross_spectra)
    spare_rows, spare_columns = slice(height, rows - height + 1), slice(width, columns - width + 1)
    return [np.delete(np.delete(shifts, spare_rows, axis=0), spare_columns, axis=1) for shifts in maps]


def _normalised(bands: Floats) -> Floats:
    """Give each band mean 0 and length 1. A constant band becomes zeros and correlates with nothing."""
    centred: Floats = bands - bands.mean(axis=(-2, -1), keepdims=True)
    length = np.sqrt(np.einsum("...ij,...ij->...", centred, centred))[..., None, None]
    centred /= np.where(length > 1e-6, length, np.inf)
    return centred


def kurtosis(matrix: Floats) -> float:
    """Pearson's (3 for a normal distribution), or 0 where undefined."""
    powers = matrix - matrix.mean()
    variance = np.square(powers, out=powers).mean()
    return float(np.square(powers, out=powers).mean() / variance**2) if variance > 1e-24 else 0.0
