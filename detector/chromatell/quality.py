"""Whether a picture holds enough to be judged."""

from dataclasses import dataclass

import numpy as np
from PIL import ImageStat

from chromatell.decode import Picture
from chromatell.features.views import centre_square, detail_view
from chromatell.limits import MIN_SIDE
from chromatell.report import Evidence

TOO_SMALL = Evidence(code="too_small", text=f"It is too small to judge: a side is under {MIN_SIDE} pixels.")
FLAT = Evidence(code="flat", text="It is almost one plain colour, so it has no detail to judge.")
BLURRED = Evidence(code="blurred", text="It is too blurred or too much enlarged to judge.")
BLOCKY = Evidence(code="blocky", text="It is too heavily compressed to judge: it has broken up into blocks.")

_LEAST_SHARPNESS = 0.39  # about that of a picture enlarged from 60 px
_MOST_BLOCKINESS = 1.7  # about that of JPEG at quality 5 to 10
_FLAT_DEVIATION = 2.0  # of 255: about what JPEG adds to a plain colour
_ROUNDING_CURVATURE = 1  # Rounding to 8 bits adds this much, and in a faint picture would pass for detail.
_JPEG_BLOCK = 8


def why_unscorable(picture: Picture) -> Evidence | None:
    if picture.short_side < MIN_SIDE:
        return TOO_SMALL
    return FLAT if max(ImageStat.Stat(picture.image).stddev) < _FLAT_DEVIATION else None


@dataclass(frozen=True)
class Quality:
    """Measured on the pixels, so that saving a degraded picture as PNG does not hide it."""

    sharpness: float
    blockiness: float


def measure_quality(picture: Picture) -> Quality:
    return Quality(_sharpness(picture), _blockiness(picture))


def why_degraded(quality: Quality) -> Evidence | None:
    """Such a picture has a score, but the thresholds were not set on its like."""
    if quality.sharpness < _LEAST_SHARPNESS:
        return BLURRED
    return BLOCKY if quality.blockiness > _MOST_BLOCKINESS else None


def _sharpness(picture: Picture) -> float:
    """Curvature over one pixel against that over two, at the smallest size: 0.25 if smooth, 1 for noise."""
    grey = np.asarray(centre_square(picture.image, picture.short_side, MIN_SIDE).convert("L"), np.float32)
    near, far = (
        sum(
            np.square(rows[2 * step :] - 2 * rows[step:-step] + rows[: -2 * step]).mean()
            for rows in (grey, grey.T)
        )
        for step in (1, 2)
    )
    return float(np.sqrt(max(0, near - _ROUNDING_CURVATURE) / max(1, far)))


def _blockiness(picture: Picture) -> float:
    """How much more neighbours differ across JPEG's grid than inside its blocks: 1 with no grid."""
    grey = np.asarray(detail_view(picture, 256).convert("L"), np.int16)
    ratios = []
    for rows in (grey, grey.T):
        steps = np.minimum(np.abs(np.diff(rows, axis=0)), 8).mean(axis=1)  # Capped, so edges count little.
        by_phase = [steps[phase::_JPEG_BLOCK].mean() + 0.25 for phase in range(_JPEG_BLOCK)]
        ratios.append(max(by_phase) / np.median(by_phase))
    return float(min(ratios))
