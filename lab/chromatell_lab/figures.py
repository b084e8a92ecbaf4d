"""A model's figures on labelled images, each with a 95% interval."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest
from sklearn.metrics import auc, roc_curve

from chromatell.features.fid import Floats
from chromatell.model import Band, band_for
from chromatell.verdict import verdict_for
from chromatell_lab.resampling import resampled_weights
from chromatell_lab.table import Table

Rows = NDArray[np.bool_]


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Figures:
    """A figure is None where its images lack a class that it needs."""

    by: str
    images: str
    real: int
    generated: int
    auc: Estimate | None
    recall_at_1_percent: Estimate | None  # with the threshold set on these images: comparable between models
    real_flagged: Estimate | None  # with the model's own thresholds: what users get
    generated_flagged: Estimate | None


class Outcomes:
    """The scores of a table's rows. One that cannot be scored is never flagged, so it ranks lowest."""

    def __init__(self, table: Table, scores: Floats, subjects: NDArray[np.str_], bands: list[Band]) -> None:
        self.table = table
        self.scores = np.where(table.is_scorable, scores, 0)
        judged = table.is_scorable & ~table.is_degraded
        self.flagged = np.array(
            [
                is_judged and verdict_for(score, band_for(bands, subject, side)) == "likely"
                for is_judged, score, subject, side in zip(
                    judged, self.scores, subjects, table.short_side, strict=True
                )
            ]
        )

    def figures(self, by: str, images: str, rows: Rows) -> Figures:
        real, generated = rows & ~self.table.generated, rows & self.table.generated
        ranking = self._ranking(rows) if real.any() and generated.any() else (None, None)
        return Figures(
            by,
            images,
            int(real.sum()),
            int(generated.sum()),
            *ranking,
            *map(self._flagged, (real, generated)),
        )

    def curve(self, rows: Rows, weights: Floats | None = None) -> tuple[Floats, Floats]:
        """Give the false alarms and the recall at every threshold."""
        false_alarms, recalls, _ = roc_curve(
            self.table.generated[rows], self.scores[rows], sample_weight=weights, drop_intermediate=False
        )
        return false_alarms, recalls

    def _ranking(self, rows: Rows) -> tuple[Estimate, Estimate]:
        def measure(weights: Floats | None) -> tuple[float, float]:
            false_alarms, recalls = self.curve(rows, weights)
            return auc(false_alarms, recalls), recalls[false_alarms <= 0.01].max()

        area, recall = self._estimates(measure, rows)
        return area, recall

    def _flagged(self, rows: Rows) -> Estimate | None:
        if not rows.any():
            return None
        flagged = self.flagged[rows]
        [share] = self._estimates(lambda weights: (float(np.average(flagged, weights=weights)),), rows)
        # Resampling sees no spread within one origin, or where nothing was flagged. A count of images does.
        images = len(np.unique(self.table.sha256[rows]))
        counted = binomtest(round(share.value * images), images).proportion_ci(method="wilson")
        return Estimate(share.value, min(share.low, float(counted.low)), max(share.high, float(counted.high)))

    def _estimates(self, measure: Callable[[Floats | None], tuple[float, ...]], rows: Rows) -> list[Estimate]:
        resampled = [measure(weights) for weights in resampled_weights(self.table.origin[rows])]
        columns = np.vstack([measure(None), np.quantile(resampled, [0.025, 0.975], axis=0)]).T
        return [Estimate(value, min(value, low), max(value, high)) for value, low, high in columns.tolist()]
