"""From a decoded picture to the row that the SVM reads. Training and serving both come through here."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageStat

from chromatell.decode import WORKING_SIDE, Picture
from chromatell.features.fid import Floats, Fncc, fid_features
from chromatell.features.spectral import TILE, spectral_features

_FLAT_DEVIATION = 2.0  # of 255: about what JPEG adds to a plain colour


@dataclass(frozen=True)
class FeatureSettings:
    """Recorded in each model file."""

    wavelet: str = "haar"
    fncc: Fncc = "matrix"
    levels: int = 3
    detail_side: int = 448
    overview_side: int = 128


def is_flat(picture: Picture) -> bool:
    return max(ImageStat.Stat(picture.image).stddev) < _FLAT_DEVIATION


def extract(picture: Picture, settings: FeatureSettings) -> Floats:
    """Describe a crop, since resizing erases fine detail, and an overview, for coarse structure."""
    detail = np.asarray(_detail(picture, settings.detail_side))
    overview = np.asarray(_centre_square(picture.image, picture.short_side, settings.overview_side))
    blocks = [
        np.log1p(fid_features(detail, settings.wavelet, settings.fncc)),
        spectral_features(detail, settings.wavelet, settings.levels),
        spectral_features(overview, settings.wavelet, settings.levels),
    ]
    return np.concatenate(blocks, dtype=np.float32)


def _detail(picture: Picture, side: int) -> Image.Image:
    # A little over the working size is left alone: 1080 px is common, and resizing it gains nothing.
    if picture.short_side > 1.1 * WORKING_SIDE:
        return _centre_square(picture.image, side * picture.short_side / WORKING_SIDE, side)
    width, height = (min(side, length // TILE * TILE) for length in picture.image.size)
    # Starting on JPEG's 16-pixel grid makes its block edges look the same at every image size.
    left = (picture.image.width - width) // 32 * 16
    top = (picture.image.height - height) // 32 * 16
    return picture.image.crop((left, top, left + width, top + height))


def _centre_square(image: Image.Image, window: float, side: int) -> Image.Image:
    left, top = (image.width - window) / 2, (image.height - window) / 2
    box = (left, top, left + window, top + window)
    return image.resize((side, side), Image.Resampling.BICUBIC, box, reducing_gap=3)
