"""Spectral-correlation features: energies and correlations of wavelet sub-bands, overall and tile by tile."""

from typing import Any

import numpy as np
import pywt
from numpy.typing import NDArray

from chromatell.features.fid import PAIRS, Floats

TILE = 32  # pixels on a side of the areas that local statistics describe

# JPEG's luma and chroma, since compression treats those two very differently.
_RGB_TO_YCC = np.array(
    [[0.299, 0.587, 0.114], [-0.168736, -0.331264, 0.5], [0.5, -0.418688, -0.081312]], dtype=np.float32
)
_YCC_TO_RGB = np.linalg.inv(_RGB_TO_YCC)
# The variance of rounding to 8 bits. Adding it keeps logs and ratios finite in flat or grey areas.
_FLOOR = 1 / 12
_FIRST, _SECOND = np.transpose(PAIRS)
_QUANTILES = (0.1, 0.5, 0.9)


def spectral_features(pixels: NDArray[Any], wavelet: str = "haar", levels: int = 3) -> Floats:
    """Describe a (height, width, 3) RGB image by 123 numbers a level, and 9 for each two adjacent levels.

    Rows and columns beyond the last whole `TILE` are left out. `levels` is at most 4.
    """
    height, width = (side // TILE * TILE for side in pixels.shape[:2])
    if not height or not width or not 1 <= levels <= 4:
        raise ValueError(f"Spectral features need 1 to 4 levels and at least {TILE}×{TILE} pixels.")
    rgb = pixels[:height, :width].reshape(-1, 3).astype(np.float32)
    approximation = (_RGB_TO_YCC @ rgb.T).reshape(3, height, width)
    features: list[Floats] = []
    finer = None
    for level in range(1, levels + 1):
        approximation, details = pywt.dwt2(approximation, wavelet, mode="periodization")
        bands = np.stack(details)  # orientation, channel, row, column
        magnitudes = np.abs(bands)
        tile_covariances = _tile_covariances(bands, TILE >> level)
        features += _overall(bands, magnitudes, tile_covariances.mean(axis=1))
        features += _local(tile_covariances)
        if finer is not None:
            features.append(_pearson(magnitudes, _pooled(finer)))
        finer = magnitudes
    return np.concatenate([block.ravel() for block in features]).astype(np.float32)


def _tile_covariances(bands: Floats, side: int) -> Floats:
    """Give the channels' covariance in each tile, shaped (orientation, tile, 3, 3)."""
    rows, columns = bands.shape[2] // side, bands.shape[3] // side
    tiles = bands.reshape(3, 3, rows, side, columns, side).transpose(0, 2, 4, 1, 3, 5)
    tiles = tiles.reshape(3, rows * columns, 3, side * side)
    return (tiles @ tiles.swapaxes(-1, -2)).astype(np.float64) / side**2


def _overall(bands: Floats, magnitudes: Floats, covariance: Floats) -> list[Floats]:
    energy = _energies(covariance)
    squares = np.square(bands)
    return [
        np.log(energy),
        np.log((magnitudes.mean(axis=(2, 3)) ** 2 + _FLOOR) / energy),  # sparseness
        np.log((_mean_product(squares, squares) + _FLOOR**2) / energy**2),  # kurtosis
        _correlations(covariance),
        _rgb_correlations(covariance),
        _pearson(magnitudes[:, :1], magnitudes[:, 1:]),  # whether colour detail sits on luma detail
        _mean_product(bands[..., 1:], bands[..., :-1]) / energy,
        _mean_product(bands[..., 1:, :], bands[..., :-1, :]) / energy,
    ]


def _local(tile_covariances: Floats) -> list[Floats]:
    by_tile = [np.log(_energies(tile_covariances)), _rgb_correlations(tile_covariances)]
    return [np.quantile(np.concatenate(by_tile, axis=-1), _QUANTILES, axis=1)]


def _energies(covariance: Floats) -> Floats:
    return np.diagonal(covariance, axis1=-2, axis2=-1) + _FLOOR


def _correlations(covariance: Floats) -> Floats:
    """Give the three pairs' coefficients as Fisher's z, which spreads out the many that lie near 1."""
    energy = _energies(covariance)
    coefficients = covariance[..., _FIRST, _SECOND] / np.sqrt(energy[..., _FIRST] * energy[..., _SECOND])
    z: Floats = np.arctanh(np.clip(coefficients, -0.99999, 0.99999))
    return z


def _rgb_correlations(covariance: Floats) -> Floats:
    return _correlations(_YCC_TO_RGB @ covariance @ _YCC_TO_RGB.T)


def _mean_product(a: Floats, b: Floats) -> Floats:
    mean: Floats = np.einsum("...ij,...ij->...", a, b) / (a.shape[-2] * a.shape[-1])
    return mean


def _pearson(a: Floats, b: Floats) -> Floats:
    a, b = (x - x.mean(axis=(-2, -1), keepdims=True) for x in (a, b))
    spread: Floats = np.sqrt((_mean_product(a, a) + _FLOOR) * (_mean_product(b, b) + _FLOOR))
    return _mean_product(a, b) / spread


def _pooled(bands: Floats) -> Floats:
    """Average 2×2 blocks, to line a level up with the next coarser one."""
    row_pairs = bands[..., ::2, :] + bands[..., 1::2, :]
    return (row_pairs[..., ::2] + row_pairs[..., 1::2]) / 4
