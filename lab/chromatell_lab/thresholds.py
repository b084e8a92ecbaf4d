"""Set the verdicts' thresholds from out-of-fold scores, for each size of image."""

import numpy as np

from chromatell.errors import SetupError
from chromatell.features.fid import Floats
from chromatell.model import SizeBand
from chromatell_lab.renditions import SIDE_RANGES
from chromatell_lab.table import Table

FALSE_ALARM_RATE = 0.01  # holds for originals and for feed copies, which score differently
FACE_FALSE_ALARM_RATE = 0.02  # Real faces score high, and would bear most of the 1% without their own limit.
MISS_RATE = 0.10  # the share of generated images that may be called `no_signs`
FEWEST_ROWS = 20  # of each class; a size with fewer is judged with the next smaller one


def size_bands(table: Table, scores: Floats) -> list[SizeBand]:
    bands: list[SizeBand] = []
    ceiling = np.inf
    for min_side, _ in reversed(SIDE_RANGES):
        rows = (table.short_side >= min_side) & (table.short_side < ceiling)
        if np.bincount(table.generated[rows], minlength=2).min() >= FEWEST_ROWS:
            bands.insert(0, _band(min_side, table[rows], scores[rows]))
            ceiling = min_side
    if ceiling != SIDE_RANGES[0][0]:
        raise SetupError(
            f"Setting thresholds takes at least {FEWEST_ROWS} real and {FEWEST_ROWS} generated images."
        )
    return bands


def _band(min_side: int, table: Table, scores: Floats) -> SizeBand:
    real, generated = scores[~table.generated], scores[table.generated]
    limits = [
        (table.is_original, FALSE_ALARM_RATE),
        (~table.is_original, FALSE_ALARM_RATE),
        (table.is_face, FACE_FALSE_ALARM_RATE),
    ]
    upper = max(
        np.quantile(of_kind, 1 - rate, method="higher")
        for rows, rate in limits
        if len(of_kind := scores[rows & ~table.generated])
    )
    lower = np.quantile(generated, MISS_RATE)
    if lower > upper:  # The classes lie apart: use the middle of the gap, which is safer for both.
        lower = upper = (lower + upper) / 2
    return SizeBand(
        min_side=min_side,
        lower=float(lower),
        upper=float(upper),
        false_alarm_rate=float(np.mean(real > upper)),
        recall=float(np.mean(generated > upper)),
    )
