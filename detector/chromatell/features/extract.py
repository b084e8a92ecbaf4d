"""From a decoded picture to the row that the SVM reads. Training and serving both come through here."""

from dataclasses import dataclass

import numpy as np

from chromatell.backbone.encoder import layer_tokens
from chromatell.decode import Picture
from chromatell.features.fid import Floats, Fncc, fid_features
from chromatell.features.spectral import spectral_features
from chromatell.features.views import bright_side_left, centre_square, detail_view

BACKBONE = "backbone"


@dataclass(frozen=True)
class FeatureSettings:
    """Recorded in each model file."""

    wavelet: str = "haar"
    fncc: Fncc = "matrix"
    levels: int = 3
    detail_side: int = 256
    overview_side: int = 160
    backbone: bool = True


def extract(picture: Picture, settings: FeatureSettings) -> dict[str, Floats]:
    """Give the blocks of features, by name, of a crop for fine detail and of an overview."""
    detail = np.asarray(detail_view(picture, settings.detail_side))
    overview = centre_square(picture.image, picture.short_side, settings.overview_side)
    blocks = {
        "FID": np.log1p(fid_features(detail, settings.wavelet, settings.fncc)),
        "spectral detail": spectral_features(detail, settings.wavelet, settings.levels),
        "spectral overview": spectral_features(np.asarray(overview), settings.wavelet, settings.levels),
    }
    if settings.backbone:
        blocks[BACKBONE] = layer_tokens(bright_side_left(overview)).mean(axis=1).ravel()
    return blocks
