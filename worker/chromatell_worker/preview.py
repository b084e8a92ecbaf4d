"""The copies of an image that are kept. None carries the file's metadata."""

import io

from PIL import Image

from chromatell.decode import WORKING_SIDE
from chromatell_store.tables import Picture

_THUMBNAIL_SIDE = 400
_LONGEST_SIDE = 4 * WORKING_SIDE


def preview(image: Image.Image) -> Picture:
    """Also what models are trained on, so it keeps the scale that the detector reads, and all its chroma."""
    short, long = sorted(image.size)
    scale = min(WORKING_SIDE / short if short > 1.1 * WORKING_SIDE else 1, _LONGEST_SIDE / long)
    size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
    return encode("preview", image.resize(size, Image.Resampling.BICUBIC), "jpeg", quality=95, subsampling=0)


def thumbnail(image: Image.Image) -> Picture:
    small = image.copy()
    small.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
    return encode("thumbnail", small, "webp", quality=78, method=2)


def encode(kind: str, image: Image.Image, file_format: str, **options: int) -> Picture:
    image.info.clear()
    file = io.BytesIO()
    image.save(file, file_format, **options)
    return Picture(kind=kind, format=file_format, data=file.getvalue())
