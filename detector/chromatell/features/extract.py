"""From a decoded picture to the row that the SVM reads. Training and serving both come through here."""

from dataclasses import dataclass

import numpy as np

from chromatell.backbone.encoder import layer_tokens
from chromatell.decode import Picture
from chromatell.features.fid import FNCC, WAVELET, Floats, Fncc, fid_features
from chromatell.features.spectral import spectral_features
from chromatell.features.views import bright_side_left, centre_square, detail_view

BACKBONE = "backbone"


@dataclass(frozen=True)
class FeatureSettings:
    """Recorded in each model file. The defaults are the shipped model's."""

    wavelet: str = "haar"
    fncc: Fncc = "matrix"
    levels: int = 3  # of the spectral features; 0 leaves them out
    detail_side: int = 256
    overview_side: int = 160
    backbone: bool = True


FEATURE_SETS = {
    "all": FeatureSettings(),
    "spectral": FeatureSettings(backbone=False),
    "paper": FeatureSettings(WAVELET, FNCC, levels=0, backbone=False),
}


def extract(picture: Picture, settings: FeatureSettings) -> dict[str, Floats]:
    """Give the blocks of features, by name, of a crop for fine detail and of an overview."""
    detail = np.asarray(detail_view(picture, settings.detail_side))
    overview = centre_square(picture.image, picture.short_side, settings.overview_side)
    blocks = {"FID": np.log1p(fid_features(detail, settings.wavelet, settings.fncc))}
    if settings.levels:
        for name, view in (("spectral detail", detail), ("spectral overview", np.asarray(overview))):
            blocks[name] = spectral_features(view, settings.wavelet, settings.levels)
    if settings.backbone:
        blocks[BACKBONE] = layer_tokens(bright_side_left(overview)).mean(axis=1).ravel()
    return blocks
