"""Fit the SVM, and score images with SVMs that saw nothing of their origin."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import joblib
import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from chromatell.features.fid import Floats
from chromatell.svm import Svm, standardise
from chromatell_lab.corpus import FOLDS
from chromatell_lab.table import Features, Table

Indices = NDArray[np.int_]
BlockWeights = dict[str, float]  # of each feature in a block; a block left out is not used

_DIMENSIONS = 512  # 256 lose 0.01 AUC out of fold, and 768 gain nothing
_ROWS_FOR_PCA = 12_000
_LINEAR_SHARE = 0.4  # of the margin. The linear term sees the faint features that the components leave out.
_LINEAR_PENALTY = 0.5
_PARALLEL_FITS = 3  # at most, as each takes up to 4 GB


@dataclass(frozen=True)
class Kernel:
    c: float
    gamma: float  # in units of 1 / the total variance


def fit_svms(
    matrix: Floats, generated: NDArray[np.bool_], weights: Floats, kernels: Sequence[Kernel]
) -> list[Svm]:
    """Give an SVM for each kernel, sharing the steps before it. The rows must be in random order."""
    sample = matrix[:_ROWS_FOR_PCA].astype(np.float32)
    mean, deviation = sample.mean(axis=0), sample.std(axis=0) + 1e-3
    used, scale = weights > 0, weights / np.linalg.norm(weights)
    scaled = np.empty((len(matrix), used.sum()), np.float32)
    for start in range(0, len(matrix), 1000):  # bounds the temporary arrays
        rows = slice(start, start + 1000)
        scaled[rows] = (standardise(matrix[rows], mean, deviation) * scale).compress(used, axis=1)
    dimensions = min(_DIMENSIONS, len(matrix) // 4, used.sum())
    pca = PCA(dimensions, svd_solver="randomized", iterated_power=2, random_state=0)
    projection = np.zeros((len(weights), dimensions), np.float32)
    projection[used] = pca.fit(scaled[:_ROWS_FOR_PCA]).components_.T
    points = scaled @ projection[used]
    ridge = RidgeClassifier(_LINEAR_PENALTY, solver="lsqr", tol=1e-3, class_weight="balanced", copy_X=False)
    linear = np.zeros(len(weights))
    linear[used] = ridge.fit(scaled, generated).coef_.ravel()
    del scaled, sample
    # The paper's three features lose nothing to the components, and its classifier is the kernel alone.
    linear_share = _LINEAR_SHARE if dimensions < used.sum() else 0

    def with_kernel(kernel: Kernel) -> Svm:
        stretch = np.sqrt(kernel.gamma)
        svc = SVC(C=kernel.c, gamma=1, class_weight="balanced", cache_size=2000).fit(
            points * stretch, generated
        )
        fitted = {
            "scale": scale * stretch,
            "projection": projection,
            "support_vectors": svc.support_vectors_,
            "weights": (1 - linear_share) * svc.dual_coef_[0],
            "linear": linear_share * linear / stretch,
            "intercept": (1 - linear_share) * svc.intercept_[0] + linear_share * ridge.intercept_.item(),
        }
        return Svm(mean, deviation, **{name: np.asarray(array, np.float32) for name, array in fitted.items()})

    return [with_kernel(kernel) for kernel in kernels]


class Fitter:
    """Fits to one table's renditions. From originals the SVM would learn that a large PNG means generated."""

    def __init__(self, table: Table, features: Features, cache: Path) -> None:
        self._table, self._features = table, features
        shuffled = np.random.default_rng(0).permutation(len(table))
        self.renditions = shuffled[(table.is_scorable & ~table.is_original)[shuffled]]
        self.fold = np.empty(len(table), int)
        folds = StratifiedGroupKFold(FOLDS).split(self.fold, table.generated, table.origin)
        for number, (_, unseen) in enumerate(folds):
            self.fold[unseen] = number
        # Finished fits are kept, under a name for all that they depend on, so that a stopped run resumes.
        name = joblib.hash((features.matrix, table.generated, self.fold, Path(__file__).read_bytes()))
        self._memory = joblib.Memory(cache / f"fits-{name}", verbose=0)

    def out_of_fold(
        self, fitted: Indices, scored: Indices, weights: BlockWeights, kernels: list[Kernel]
    ) -> Floats:
        """Give the margins of the rows `scored`, shaped (kernels, rows), from fits to the rows `fitted`."""
        margins = np.empty((len(kernels), len(scored)))
        margins_of = self._memory.cache(_margins, ignore=["fitter"])

        def score_fold(fold: int) -> None:
            seen, unseen = fitted[self.fold[fitted] != fold], self.fold[scored] == fold
            margins[:, unseen] = margins_of(self, seen, scored[unseen], weights, kernels)

        parallel = joblib.Parallel(
            min(joblib.cpu_count(), _PARALLEL_FITS), require="sharedmem", return_as="generator"
        )
        with threadpool_limits(1):  # The folds already fill the cores.
            list(tqdm(parallel(map(joblib.delayed(score_fold), range(FOLDS))), "Folds", FOLDS, leave=False))
        return margins

    def fit(self, rows: Indices, weights: BlockWeights, kernels: list[Kernel]) -> list[Svm]:
        by_feature = np.zeros(self._features.matrix.shape[1], np.float32)
        for name, weight in weights.items():
            by_feature[self._features.blocks[name]] = weight
        return fit_svms(self._features.matrix[rows], self._table.generated[rows], by_feature, kernels)

    def margins(self, svm: Svm, rows: Indices) -> Floats:
        return self._features.margins(svm, rows)


def _margins(
    fitter: Fitter, seen: Indices, unseen: Indices, weights: BlockWeights, kernels: list[Kernel]
) -> list[Floats]:
    return [fitter.margins(svm, unseen) for svm in fitter.fit(seen, weights, kernels)]
