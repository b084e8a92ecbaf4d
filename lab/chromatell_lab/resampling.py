"""How a figure would move with other sources. An origin's images err together, so origins are resampled."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from chromatell.features.fid import Floats

RESAMPLES = 300


def resampled_weights(origin: NDArray[np.str_]) -> Iterator[Floats]:
    """Give each row its origin's random weight. Unlike drawing origins, this never leaves a class empty."""
    origins, index = np.unique(origin, return_inverse=True)
    for weights in np.random.default_rng(0).exponential(size=(RESAMPLES, len(origins))):
        yield weights[index]
