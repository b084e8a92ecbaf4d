"""The paper's eight metrics. Its test sets are balanced, so the two classes weigh the same here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score, precision_recall_curve, roc_auc_score
from sklearn.utils import compute_sample_weight

from chromatell.features.fid import Floats
from chromatell_lab.resampling import resampled_weights

METRICS = ("precision", "recall", "F1", "accuracy", "AP", "AUC", "FPR", "FNR")
ERROR_RATES = ("FPR", "FNR")


@dataclass(frozen=True)
class Scores:
    generated: NDArray[np.bool_]
    values: Floats  # higher for generated
    flagged: NDArray[np.bool_]

    @property
    def auc(self) -> float:
        return float(roc_auc_score(self.generated, self.values))

    @property
    def ap(self) -> float:
        return float(average_precision_score(self.generated, self.values, sample_weight=self._weights))

    def ap_interval(self) -> Floats:
        """Give the ends of its 95% interval, from resampling the pictures."""
        resampled = [
            average_precision_score(self.generated, self.values, sample_weight=self._weights * weights)
            for weights in resampled_weights(np.arange(len(self.values)).astype(str))
        ]
        return np.asarray(np.quantile(resampled, [0.025, 0.975]))

    def metrics(self) -> dict[str, float]:
        recall, fpr = (float(self.flagged[self.generated == label].mean()) for label in (True, False))
        precision = recall / (recall + fpr) if recall else 0
        f1, accuracy = 2 * recall / (1 + recall + fpr), (1 + recall - fpr) / 2
        figures = (precision, recall, f1, accuracy, self.ap, self.auc, fpr, 1 - recall)
        return dict(zip(METRICS, figures, strict=True))

    def curve(self) -> tuple[Floats, Floats]:
        """Give the recall and the precision at every threshold."""
        precision, recall, _ = precision_recall_curve(
            self.generated, self.values, sample_weight=self._weights
        )
        return recall, precision

    @cached_property
    def _weights(self) -> Floats:
        return np.asarray(compute_sample_weight("balanced", self.generated))


def from_margins(generated: NDArray[np.bool_], margins: Floats) -> Scores:
    return Scores(generated, margins, margins > 0)
