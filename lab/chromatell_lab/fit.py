"""Fit the SVM, and choose its settings on folds that keep each repository whole."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from chromatell.features.fid import Floats
from chromatell.svm import Svm, standardise
from chromatell_lab.table import Table

FOLDS = 5
DIMENSIONS = 128  # more do no better out of fold
# Fitting takes time by the square of the rows, and the model file grows with them.
SEARCH_ROWS = 6_000
FIT_ROWS = 24_000


@dataclass(frozen=True)
class SvmSettings:
    c: float
    gamma: float  # in units of 1 / the total variance
    whitening: float  # 0 keeps the principal components' variances, 1 makes them equal


GRID = [SvmSettings(*values) for values in product((0.3, 1, 3), (0.5, 1, 2), (0, 0.5))]


def fit_svm(table: Table, settings: SvmSettings, most_rows: int = FIT_ROWS) -> Svm:
    """Fit on renditions only: from originals the SVM would learn that a large PNG means generated."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(~table.is_original))[:most_rows]
    features = table.features[rows]
    mean, deviation = features.mean(axis=0), features.std(axis=0) + 1e-4
    standard = standardise(features, mean, deviation)
    pca = PCA(min(DIMENSIONS, len(rows) // 4, features.shape[1]), random_state=0).fit(standard)
    projection = pca.components_.T / pca.explained_variance_ ** (settings.whitening / 2)
    projection *= np.sqrt(settings.gamma / (standard @ projection).var(axis=0).sum())
    svc = SVC(C=settings.c, gamma=1, class_weight="balanced", cache_size=2000)
    svc.fit(standard @ projection, table.generated[rows])
    fitted = (projection, svc.support_vectors_, svc.dual_coef_[0], svc.intercept_[0])
    return Svm(mean, deviation, *(np.asarray(array, dtype=np.float32) for array in fitted))


def out_of_fold_margins(table: Table, settings: SvmSettings, most_rows: int = FIT_ROWS) -> Floats:
    """Score every row with an SVM that saw nothing from its repository."""
    margins = np.empty(len(table))

    def score_fold(seen: NDArray[np.int_], unseen: NDArray[np.int_]) -> None:
        svm = fit_svm(table[seen], settings, most_rows)
        for rows in np.array_split(unseen, len(unseen) // 1000 + 1):  # bounds the kernel matrix
            margins[rows] = svm.margins(table.features[rows])

    folds = StratifiedGroupKFold(FOLDS).split(table.features, table.generated, table.repository)
    with threadpool_limits(1):  # The folds already fill the cores.
        Parallel(-1, require="sharedmem")(delayed(score_fold)(*fold) for fold in folds)
    return margins


def grid_search(table: Table) -> dict[SvmSettings, float]:
    """Give the out-of-fold AUC on renditions of each point of the grid."""
    table = table[~table.is_original]
    return {
        settings: float(roc_auc_score(table.generated, out_of_fold_margins(table, settings, SEARCH_ROWS)))
        for settings in tqdm(GRID, desc="Grid search", unit="setting")
    }
