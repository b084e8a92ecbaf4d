"""The parts of a picture that features describe. All are central, so its shape says nothing."""

import numpy as np
from PIL import Image

from chromatell.decode import WORKING_SIDE, Picture
from chromatell.features.spectral import TILE


def detail_view(picture: Picture, side: int) -> Image.Image:
    """A crop at the file's own scale, since resizing erases fine patterns."""
    # A little over the working size is left alone: 1080 px is common, and resizing it gains nothing.
    if picture.short_side > 1.1 * WORKING_SIDE:
        return centre_square(picture.image, side * picture.short_side / WORKING_SIDE, side)
    width, height = (min(side, length // TILE * TILE) for length in picture.image.size)
    # Starting on JPEG's 16-pixel grid makes its block edges look the same at every image size.
    left = (picture.image.width - width) // 32 * 16
    top = (picture.image.height - height) // 32 * 16
    return picture.image.crop((left, top, left + width, top + height))


def centre_square(image: Image.Image, window: float, side: int) -> Image.Image:
    left, top = (image.width - window) / 2, (image.height - window) / 2
    box = (left, top, left + window, top + window)
    return image.resize((side, side), Image.Resampling.BICUBIC, box, reducing_gap=3)


def bright_side_left(image: Image.Image) -> Image.Image:
    """A picture and its mirror image become the same view, which spares running a network on both."""
    brightness = np.asarray(image.convert("L")).mean(axis=0)
    lean = brightness @ np.linspace(-1, 1, image.width)
    return image.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if lean > 0 else image
