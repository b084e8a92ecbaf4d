"""What is done to a picture before it is measured: the paper's four damages, and the controls' equalising."""

import io
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageFilter

from chromatell.features.views import centre_square

JPEG, RESIZE, BLUR, NOISE = "JPEG quality", "resize factor", "3×3 blur's sigma", "noise variance"
EQUALISE = "side"
EQUAL_QUALITY = 90


@dataclass(frozen=True)
class Treatment:
    kind: str
    amount: float

    def apply(self, image: Image.Image, rng: np.random.Generator) -> Image.Image:
        return _KINDS[self.kind](image, self.amount, rng)


# The paper's ranges are not known. Noise is on a scale of 0 to 255.
DAMAGES = {
    kind: [Treatment(kind, amount) for amount in amounts]
    for kind, amounts in {
        JPEG: (90, 50, 30),
        RESIZE: (0.75, 0.5, 0.25),
        BLUR: (0.5, 1, 2),
        NOISE: (16, 64, 256),
    }.items()
}
MIDDLE_DAMAGES = [levels[len(levels) // 2] for levels in DAMAGES.values()]
SMALL = Treatment(EQUALISE, 128)  # under CelebA's size, so that both classes are shrunk
LARGE = Treatment(EQUALISE, 1024)  # StyleGAN2's size, so that neither class is resampled


def _compressed(image: Image.Image, quality: float, rng: np.random.Generator) -> Image.Image:
    image.save(file := io.BytesIO(), "JPEG", quality=round(quality))
    return Image.open(file).convert("RGB")


def _resized(image: Image.Image, factor: float, rng: np.random.Generator) -> Image.Image:
    return image.resize((round(image.width * factor), round(image.height * factor)), Image.Resampling.BICUBIC)


def _blurred(image: Image.Image, sigma: float, rng: np.random.Generator) -> Image.Image:
    weights = np.exp(-np.array([1, 0, 1]) / (2 * sigma**2))
    return image.filter(ImageFilter.Kernel((3, 3), np.outer(weights, weights).ravel().tolist()))


def _noisy(image: Image.Image, variance: float, rng: np.random.Generator) -> Image.Image:
    pixels = np.asarray(image, np.float32)
    pixels += variance**0.5 * rng.standard_normal(pixels.shape, np.float32)
    return Image.fromarray(pixels.round().clip(0, 255).astype(np.uint8))


def _equalised(image: Image.Image, side: float, rng: np.random.Generator) -> Image.Image:
    return _compressed(centre_square(image, min(image.size), round(side)), EQUAL_QUALITY, rng)


_KINDS: dict[str, Callable[[Image.Image, float, np.random.Generator], Image.Image]] = {
    JPEG: _compressed,
    RESIZE: _resized,
    BLUR: _blurred,
    NOISE: _noisy,
    EQUALISE: _equalised,
}
