"""Set the verdicts' thresholds from out-of-fold scores, for each subject and size of image."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from chromatell.errors import SetupError
from chromatell.features.fid import Floats
from chromatell.model import Band, band_for
from chromatell.subjects import ARTWORK, FACE, OTHER
from chromatell_lab.renditions import SIDE_RANGES
from chromatell_lab.resampling import resampled_weights
from chromatell_lab.table import Table

SUBJECT_RATES = {OTHER: 0.005, FACE: 0.01, ARTWORK: 0.015}  # the false alarms that each aims at
CONFIDENCE = 0.8  # that an aim is met on another draw of sources
FALSE_ALARM_LIMIT = 0.01  # of originals, of feed copies and of faces, which score differently
KIND_LIMIT = 0.02  # Without this, one kind of image could bear most of the 1%.
MISS_RATE = 0.10  # the share of generated images that may be called `no_signs`
FEWEST_ROWS = 20  # of each class; a size with fewer is judged with the next smaller one


def set_bands(table: Table, scores: Floats, subjects: NDArray[np.str_]) -> list[Band]:
    judged = table.is_scorable & ~table.is_degraded
    table, scores, subjects = table[judged], scores[judged], subjects[judged]
    members = {
        _aimed_band(subject, min_side, table[rows], scores[rows]): rows
        for subject in SUBJECT_RATES
        for min_side, rows in sorted(_sizes(table, subjects == subject))
    }
    if not any((band.subject, band.min_side) == (OTHER, SIDE_RANGES[0][0]) for band in members):
        raise SetupError(
            f"Setting thresholds takes more images: at least {FEWEST_ROWS} real and {FEWEST_ROWS} generated "
            f"copies under {SIDE_RANGES[1][0]} px, where about one copy in three is that small."
        )
    bands = list(members)
    uppers = [band_for(bands, *row).upper for row in zip(subjects, table.short_side, strict=True)]
    rise = _rise_for_limits(table[~table.generated], (scores - uppers)[~table.generated])
    return [_measured(band, rise, scores[rows], table.generated[rows]) for band, rows in members.items()]


def _sizes(table: Table, among: NDArray[np.bool_]) -> Iterator[tuple[int, NDArray[np.bool_]]]:
    ceiling = np.inf
    for min_side, _ in reversed(SIDE_RANGES):
        rows = among & (table.short_side >= min_side) & (table.short_side < ceiling)
        if np.bincount(table.generated[rows], minlength=2).min() >= FEWEST_ROWS:
            yield min_side, rows
            ceiling = min_side


def _aimed_band(subject: str, min_side: int, table: Table, scores: Floats) -> Band:
    real = ~table.generated
    resampled = [
        _threshold(scores[real], SUBJECT_RATES[subject], weights)
        for weights in resampled_weights(table.origin[real])
    ]
    upper = float(np.quantile(resampled, CONFIDENCE))
    lower = float(np.quantile(scores[table.generated], MISS_RATE))
    if lower > upper:  # The classes lie apart: use the middle of the gap, which is safer for both.
        lower = upper = (lower + upper) / 2
    return Band(subject, min_side, lower, upper)


def _rise_for_limits(real: Table, over_threshold: Floats) -> float:
    """Subjects are guessed, so check the limits by the sources' own labels. Recall gives way to them."""
    limits = [(rows, FALSE_ALARM_LIMIT) for rows in (real.is_original, ~real.is_original, real.is_face)]
    limits += [(real.kind == kind, KIND_LIMIT) for kind in np.unique(real.kind)]
    return max(0, *(_threshold(over_threshold[rows], limit) for rows, limit in limits if rows.any()))


def _threshold(real_scores: Floats, rate: float, weights: Floats | None = None) -> float:
    return float(np.quantile(real_scores, 1 - rate, weights=weights, method="inverted_cdf"))


def _measured(band: Band, rise: float, scores: Floats, generated: NDArray[np.bool_]) -> Band:
    upper = band.upper + rise
    return replace(
        band,
        upper=upper,
        false_alarm_rate=float(np.mean(scores[~generated] > upper)),
        recall=float(np.mean(scores[generated] > upper)),
        real_percentiles=np.percentile(scores[~generated], range(101)).round(5).tolist(),
        generated_percentiles=np.percentile(scores[generated], range(101)).round(5).tolist(),
    )
