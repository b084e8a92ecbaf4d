"""Copies of a training image as feeds serve them.

Originals give their label away by size, shape and format. Both classes get the same random treatment here,
so that those say nothing.
"""

import io
import random

from PIL import Image

from chromatell.limits import MIN_SIDE

SIDE_RANGES = ((MIN_SIDE, 255), (256, 639), (640, 1100))


def renditions(image: Image.Image, seed: str) -> list[bytes]:
    """Give one file for each range of sizes that the image reaches without being enlarged."""
    rng = random.Random(seed)
    files = []
    for smallest, largest in SIDE_RANGES:
        if min(image.size) >= smallest:
            side = rng.randint(smallest, min(largest, *image.size))
            files.append(_encoded(_reframed(image, side, rng), rng))
    return files


def _reframed(image: Image.Image, side: int, rng: random.Random) -> Image.Image:
    """Cut out a square, since the features look at no more, and shrink it to `side`."""
    short = min(image.size)
    at_native_scale = side > 0.6 * short and rng.random() < 0.5
    window = side if at_native_scale else max(side, round(short * rng.uniform(0.8, 1)))
    left, top = (round((length - window) * rng.uniform(0.3, 0.7)) for length in image.size)
    method = rng.choice([Image.Resampling.LANCZOS, Image.Resampling.BICUBIC, Image.Resampling.HAMMING])
    square = image.resize((side, side), method, (left, top, left + window, top + window), reducing_gap=3)
    if rng.random() < 0.04:
        square = square.convert("L")
    return square.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if rng.random() < 0.5 else square


def _encoded(image: Image.Image, rng: random.Random) -> bytes:
    file, quality = io.BytesIO(), rng.randint(60, 95)
    file_format = rng.choices(["JPEG", "WEBP", "PNG"], weights=[65, 25, 10])[0]
    if file_format == "JPEG":
        image.save(file, "JPEG", quality=quality, subsampling="4:4:4" if rng.random() < 0.15 else "4:2:0")
    elif file_format == "WEBP":
        image.save(file, "WEBP", quality=quality, method=1)
    else:
        image.save(file, "PNG", compress_level=0)
    return file.getvalue()
