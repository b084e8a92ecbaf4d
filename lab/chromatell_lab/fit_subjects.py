"""Learn to tell faces and artwork from other pictures, where the sources say which is which."""

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from chromatell.backbone.shape import WIDTH
from chromatell.subjects import ARTWORK, FACE, OTHER, SUBJECTS, SubjectClassifier
from chromatell_lab.corpus import ARTWORK_KINDS, FOLDS
from chromatell_lab.table import Features, Table

_FEWEST_ORIGINS = 3  # of a subject; from fewer it would learn the origins' own looks
_LAST_LAYER = slice(-WIDTH, None)  # which says most about content


def fit_subjects(table: Table, features: Features, among: NDArray[np.bool_]) -> SubjectClassifier:
    is_artwork = np.isin(table.kind, ARTWORK_KINDS) & ~table.generated
    labels = np.select([table.is_face, is_artwork], [SUBJECTS.index(FACE), SUBJECTS.index(ARTWORK)])
    # Generated sources mix artwork with the rest, so only their faces can teach.
    among = among & table.is_scorable & (~table.generated | table.is_face)
    learnt = [
        index
        for index in range(len(SUBJECTS))
        if len(set(table.origin[among & (labels == index)])) >= _FEWEST_ORIGINS
    ]
    weights = np.zeros((features.matrix.shape[1], len(SUBJECTS)), np.float32)
    intercepts = np.where(np.equal(SUBJECTS, OTHER), 0, -np.inf).astype(np.float32)
    if len(learnt) > 1 and SUBJECTS.index(OTHER) in learnt:
        among &= np.isin(labels, learnt)
        rows = features.matrix[among, _LAST_LAYER].astype(np.float32)
        mean, scale = rows.mean(axis=0), 1 / (rows.std(axis=0) + 1e-3) / np.sqrt(rows.shape[1])
        fitted = LogisticRegression(C=3, class_weight="balanced", max_iter=500)
        fitted.fit((rows - mean) * scale, labels[among])
        columns = learnt[-len(fitted.coef_) :]  # Of two classes, only the second gets weights.
        weights[_LAST_LAYER, columns] = (fitted.coef_ * scale).T
        intercepts[columns] = fitted.intercept_ - fitted.coef_ @ (mean * scale)
    return SubjectClassifier(weights, intercepts)


def out_of_fold_subjects(table: Table, features: Features, fold: NDArray[np.int_]) -> NDArray[np.str_]:
    by_fold = [features.subjects(fit_subjects(table, features, fold != number)) for number in range(FOLDS)]
    return np.choose(fold, by_fold)
