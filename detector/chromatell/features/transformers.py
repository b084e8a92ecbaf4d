"""The features as scikit-learn transformers. Kept apart so that serving does not import scikit-learn."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from chromatell.features.fid import FNCC, WAVELET, Floats, Fncc, fid_features
from chromatell.features.spectral import spectral_features


class _ImageTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Maps RGB images, each (height, width, 3) on a scale of 0 to 255, to rows. It learns nothing."""

    def fit(self, images: Iterable[ArrayLike], labels: object = None) -> Self:
        return self

    def transform(self, images: Iterable[ArrayLike]) -> Floats:
        rows = []
        for pixels in map(np.asarray, images):
            if pixels.ndim != 3 or pixels.shape[2] != 3:
                raise ValueError(f"Expected an RGB image shaped (height, width, 3), not {pixels.shape}.")
            rows.append(self._describe(pixels))
        return np.stack(rows)

    def _describe(self, pixels: NDArray[Any]) -> Floats:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


class FidFeatures(_ImageTransformer):
    """The three features of Tang et al. (2021), shaped (images, 3). See `fid_features`."""

    def __init__(self, wavelet: str = WAVELET, fncc: Fncc = FNCC, level: int = 1) -> None:
        self.wavelet = wavelet
        self.fncc = fncc
        self.level = level

    def _describe(self, pixels: NDArray[Any]) -> Floats:
        return fid_features(pixels, self.wavelet, self.fncc, self.level)


class SpectralFeatures(_ImageTransformer):
    """The wider spectral-correlation features, shaped (images, 132 × levels - 9). See `spectral_features`."""

    def __init__(self, wavelet: str = "haar", levels: int = 3) -> None:
        self.wavelet = wavelet
        self.levels = levels

    def _describe(self, pixels: NDArray[Any]) -> Floats:
        return spectral_features(pixels, self.wavelet, self.levels)
