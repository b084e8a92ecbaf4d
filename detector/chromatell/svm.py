"""A fitted SVM as plain arrays, so that a model file needs no pickle."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chromatell.features.fid import Floats

_OUTLIER_LIMIT = 5  # deviations; one wild feature must not swamp the distance


def _norms(rows: Floats) -> Floats:
    norms: Floats = np.einsum("ij,ij->i", rows, rows)
    return norms


def standardise(features: Floats, mean: Floats, deviation: Floats) -> Floats:
    return np.clip((features - mean) / deviation, -_OUTLIER_LIMIT, _OUTLIER_LIMIT)


@dataclass(frozen=True)
class Svm:
    """The sum of an RBF kernel on the features' principal components and a linear term on all of them."""

    mean: Floats  # (features,)
    deviation: Floats  # (features,)
    scale: Floats  # (features,), which weighs the blocks and makes the kernel's gamma 1
    projection: Floats  # (features, dimensions)
    support_vectors: Floats  # (vectors, dimensions)
    weights: Floats  # (vectors,)
    linear: Floats  # (features,)
    intercept: Floats  # ()

    def margins(self, features: Floats) -> Floats:
        """Give each row's signed distance from the boundary, positive on the generated side."""
        scaled = standardise(features, self.mean, self.deviation) * self.scale
        points = scaled @ self.projection
        squared_distances = (
            _norms(points)[:, None] - 2 * (points @ self.support_vectors.T) + self._support_norms
        )
        margins: Floats = np.exp(-squared_distances) @ self.weights + scaled @ self.linear + self.intercept
        return margins

    @cached_property
    def _support_norms(self) -> Floats:
        return _norms(self.support_vectors)
