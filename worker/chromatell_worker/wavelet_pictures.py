"""An image's wavelet sub-bands and channel correlations, drawn for reviewers."""

import numpy as np
import pywt
from PIL import Image

from chromatell.decode import Picture as Decoded
from chromatell.features.extract import FeatureSettings
from chromatell.features.fid import PAIRS, Floats
from chromatell.features.views import detail_view
from chromatell_store.tables import Picture
from chromatell_worker.preview import encode

_TILE = 4  # coefficients on a side of each square of a correlation map
_FLOOR = 1 / 12  # the variance of rounding to 8 bits, which keeps flat areas from dividing by zero
# From no correlation, or less, to a full one. The page's legend has the same colours.
_RAMP = np.array([(255, 212, 121), (214, 106, 142), (91, 75, 219), (27, 22, 66)])


def wavelet_pictures(picture: Decoded, settings: FeatureSettings) -> tuple[list[Picture], dict[str, float]]:
    """Draw the crop that the model reads fine detail from. Also give each pair of channels' correlation."""
    crop = detail_view(picture, settings.detail_side)
    pixels = np.asarray(crop, dtype=np.float32)
    levels = pywt.wavedec2(pixels, settings.wavelet, "periodization", settings.levels, axes=(0, 1))
    pictures = [encode("crop", crop, "jpeg", quality=92, subsampling=0), _sub_bands(levels)]
    finest = np.stack(levels[-1])  # orientation, row, column, channel
    correlations = {}
    for a, b in PAIRS:
        name = "rgb"[a] + "rgb"[b]
        products = [_tile_means(finest[..., i] * finest[..., j]) for i, j in ((a, b), (a, a), (b, b))]
        correlations[name] = round(float(_correlation(*(tiles.mean() for tiles in products))), 3)
        pictures.append(encode(name, _coloured(_correlation(*products)), "png"))
    return pictures, correlations


def _sub_bands(levels: list[Floats]) -> Picture:
    """The usual mosaic. Each band is stretched by itself, or the finest would be black."""

    def stretched(band: Floats) -> Floats:
        magnitudes = np.abs(band)
        return np.asarray(np.sqrt(magnitudes / max(float(np.quantile(magnitudes, 0.99)), 1)))

    coarse, *details = levels
    scaled = [coarse / (255 << len(details)), *(tuple(map(stretched, level)) for level in details)]
    mosaic = pywt.coeffs_to_array(scaled, axes=(0, 1))[0]
    image = Image.fromarray((255 * mosaic.clip(0, 1)).astype(np.uint8))
    return encode("bands", image, "jpeg", quality=85, subsampling=0)


def _tile_means(bands: Floats) -> Floats:
    _, height, width = bands.shape
    return np.asarray(bands.reshape(3, height // _TILE, _TILE, width // _TILE, _TILE).mean(axis=(0, 2, 4)))


def _correlation(both: Floats, first: Floats, second: Floats) -> Floats:
    return np.asarray((both + _FLOOR) / np.sqrt((first + _FLOOR) * (second + _FLOOR)))


def _coloured(correlations: Floats) -> Image.Image:
    stops = np.linspace(0, 1, len(_RAMP))
    channels = [np.interp(correlations, stops, colours) for colours in _RAMP.T]
    return Image.fromarray(np.dstack(channels).astype(np.uint8))
