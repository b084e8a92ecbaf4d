"""Copies of a training image as feeds serve them.

Originals give their label away by size, shape and format. Both classes get the same random treatment here,
so that those say nothing.
"""

import io
import random
from collections.abc import Callable
from dataclasses import dataclass

from PIL import Image

from chromatell.limits import MIN_SIDE
from chromatell_lab.overlays import bordered, captioned, in_screenshot

SIDE_RANGES = ((MIN_SIDE, 255), (256, 639), (640, 1100))
_SHAPES = (1, 1, 1, 4 / 5, 3 / 4, 2 / 3, 9 / 16, 4 / 3, 3 / 2, 16 / 9)
_FILTERS = (Image.Resampling.LANCZOS, Image.Resampling.BICUBIC, Image.Resampling.HAMMING)


@dataclass(frozen=True)
class Rendition:
    data: bytes
    compression: str
    treatment: str


def rendition(image: Image.Image, seed: str, number: int) -> Rendition:
    """Successive numbers take turns among the ranges of sizes that the image reaches unenlarged."""
    ranges = [sides for sides in SIDE_RANGES if min(image.size) >= sides[0]]
    smallest, largest = ranges[(random.Random(seed).randrange(len(ranges)) + number) % len(ranges)]
    rng = random.Random(f"{seed} {number}")
    copy = _reframed(image, rng.randint(smallest, min(largest, *image.size)), rng)
    treatment = rng.choices(list(_TREATMENTS), [weight for weight, _ in _TREATMENTS.values()])[0]
    return Rendition(*_encoded(_TREATMENTS[treatment][1](copy, rng), rng), treatment)


def _reframed(image: Image.Image, side: int, rng: random.Random) -> Image.Image:
    """Cut out a frame of any shape, and shrink it until its short side is `side`."""
    short = min(image.size)
    at_native_scale = side > 0.6 * short and rng.random() < 0.4
    window = side if at_native_scale else max(side, round(short * rng.uniform(0.8, 1)))
    shape = rng.choice(_SHAPES)
    width = min(image.width, round(window * max(1, shape)))
    height = min(image.height, round(window / min(1, shape)))
    left = round((image.width - width) * rng.uniform(0.3, 0.7))
    top = round((image.height - height) * rng.uniform(0.3, 0.7))
    size = (round(width * side / window), round(height * side / window))
    return image.resize(size, rng.choice(_FILTERS), (left, top, left + width, top + height), reducing_gap=3)


def _reposted(image: Image.Image, rng: random.Random) -> Image.Image:
    """An earlier site's compression, at another size. Without it, a second pass would mean a photo."""
    scale = rng.uniform(0.6, 1.3)
    earlier = image.resize((round(image.width * scale), round(image.height * scale)), rng.choice(_FILTERS))
    return Image.open(io.BytesIO(_encoded(earlier, rng)[0])).resize(image.size, rng.choice(_FILTERS))


_TREATMENTS: dict[str, tuple[int, Callable[[Image.Image, random.Random], Image.Image]]] = {  # by percent
    "plain": (67, lambda image, rng: image),
    "reposted": (14, _reposted),
    "grey": (5, lambda image, rng: image.convert("L").convert("RGB")),
    "caption": (6, captioned),
    "border": (4, bordered),
    "screenshot": (4, in_screenshot),
}


def _encoded(image: Image.Image, rng: random.Random) -> tuple[bytes, str]:
    file, quality = io.BytesIO(), round(rng.triangular(50, 96, 85))
    file_format = rng.choices(["JPEG", "WebP", "PNG"], weights=[65, 25, 10])[0]
    if file_format == "PNG":
        image.save(file, "PNG", compress_level=0)
        return file.getvalue(), "PNG"
    if file_format == "JPEG":
        image.save(file, "JPEG", quality=quality, subsampling="4:4:4" if rng.random() < 0.15 else "4:2:0")
    else:
        image.save(file, "WEBP", quality=quality, method=1)
    qualities = "50 to 69" if quality < 70 else "70 to 84" if quality < 85 else "85 to 96"
    return file.getvalue(), f"{file_format} {qualities}"
