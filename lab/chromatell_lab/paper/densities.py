"""The paper's first study: whether the three channels' coefficients are distributed alike."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter1d

from chromatell.features.fid import PAIRS, Floats, sub_bands
from chromatell_lab.paper.gauge import Gauge, each
from chromatell_lab.paper.samples import Samples, labels

CLASSES = ("CelebA", "StyleGAN2")
RANGES = {"approximation": (0, 510), "details": (-24, 24)}  # of the coefficients
BINS = 192
_BANDWIDTH = 4  # in bins; wide enough to hide that 8-bit pixels give coefficients in steps


@dataclass(frozen=True)
class Densities:
    """Of one class."""

    curves: Floats  # the mean density, shaped (`RANGES`, channels, `BINS`)
    gaps: Floats  # for each of `RANGES`, the mean share by which a picture's two curves fail to overlap


def channel_densities(gauge: Gauge, wavelet: str, samples: Samples) -> list[Densities]:
    """Give those of the real pictures, then those of the generated ones."""
    rows = gauge(samples, each(f"Densities, {wavelet}", lambda image: _kernel_densities(image, wavelet)))
    shares = rows.reshape(len(samples), len(RANGES), 3, BINS)
    gaps = np.mean([np.abs(shares[:, :, a] - shares[:, :, b]).sum(axis=-1) / 2 for a, b in PAIRS], axis=0)
    bin_widths = np.diff(list(RANGES.values()))[..., None] / BINS
    generated = labels(samples)
    return [
        Densities(shares[of].mean(axis=0) / bin_widths, gaps[of].mean(axis=0))
        for of in (~generated, generated)
    ]


def _kernel_densities(image: Image.Image, wavelet: str) -> Floats:
    """Smoothing a fine histogram gives a Gaussian kernel density without a kernel for each coefficient."""
    approximation, *details = sub_bands(np.asarray(image), wavelet)
    shares = [
        [np.histogram(channel, BINS, limits)[0] / channel.size for channel in channels]
        for channels, limits in zip((approximation, np.hstack(details)), RANGES.values(), strict=True)
    ]
    return np.asarray(gaussian_filter1d(shares, _BANDWIDTH))
