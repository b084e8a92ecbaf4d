"""The geometry of the charts, in percent of their width and height. The templates draw it as SVG."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

_STEPS = 50
_BLUR = NormalDist(sigma=0.035)


@dataclass(frozen=True)
class ScoreChart:
    human_made: str  # an outline's points
    generated: str
    human_made_above: int  # in 100, that score this high
    generated_above: int
    band: Mapping[str, Any]


def score_chart(score: float, band: Mapping[str, Any]) -> ScoreChart | None:
    both = band["real_percentiles"], band["generated_percentiles"]
    if not all(both):
        return None
    densities = [_density(percentiles) for percentiles in both]
    top = 1.15 * max(map(max, densities))
    human_made, generated = (
        " ".join(
            f"{100 * step / _STEPS:g},{100 - 100 * value / top:.1f}" for step, value in enumerate(density)
        )
        for density in densities
    )
    human_made_above, generated_above = (max(0, 100 - bisect_left(of, score)) for of in both)
    return ScoreChart(human_made, generated, human_made_above, generated_above, band)


def _density(percentiles: Sequence[float]) -> list[float]:
    """Each percentile stands for an equal share of the images, which is smoothed around it."""
    return [
        sum(_BLUR.pdf(step / _STEPS - score) for score in percentiles[1:-1]) for step in range(_STEPS + 1)
    ]


def axis_top(series: Iterable[Sequence[int]]) -> int:
    """Give a round number that no stack of the series' values passes, and whose half is whole."""
    most = max([2, *map(sum, zip(*series, strict=True))])
    unit = int(10 ** math.floor(math.log10(most)))
    return next(
        top for top in (unit * step for step in (1, 2, 3, 4, 6, 8, 10)) if top >= most and top % 2 == 0
    )
