"""Landscapes drawn from a seed. Unlike noise, they have shapes for a perceptual hash and for the eye."""

import numpy as np
from PIL import Image

# The top of the sky, the horizon, and the nearest ridge.
_PALETTES = [
    ("#2b1b5a", "#ff9e6d", "#1a1033"),
    ("#3d8fd1", "#f4efe1", "#12403a"),
    ("#0b1d3a", "#4fb3bf", "#04101f"),
    ("#e8744f", "#ffe3a3", "#5a1f1a"),
    ("#6a7fdb", "#ffd1dc", "#27234f"),
    ("#7fb7a4", "#fdf3c7", "#1f3d2b"),
    ("#4a1942", "#f76c6c", "#16091c"),
    ("#9cc3e6", "#ffffff", "#2c4466"),
]


def landscape(seed, size=(960, 720)):
    rng = np.random.default_rng(seed)
    width, height = size
    sky, glow, ground = (
        np.array(list(bytes.fromhex(c[1:])), float) for c in _PALETTES[seed % len(_PALETTES)]
    )
    y, x = np.mgrid[0:height, 0:width] / height

    def mix(under, over, amount):
        return under + (over - under) * np.clip(amount, 0, 1)[..., None]

    def noise(across, down):
        cells = Image.fromarray(rng.normal(size=(down, across)).astype(np.float32))
        return np.asarray(cells.resize(size, Image.Resampling.BICUBIC))

    pixels = mix(sky, glow, (y / 0.6) ** 1.4)
    pixels = mix(pixels, glow, 0.22 * sum(noise(3 * n, 8 * n) / n for n in (1, 2, 4, 8, 16)))
    from_sun = np.hypot(x - rng.uniform(0.15, 0.85) * width / height, y - rng.uniform(0.15, 0.4))
    pixels = mix(pixels, 255, 0.6 * np.exp(-6 * from_sun) + np.clip((0.05 - from_sun) * height, 0, 0.8))
    for depth in np.linspace(0.15, 1, 5):
        knots = [rng.normal(size=2**n + 2) / 2**n for n in range(1, 9)]
        ridge = sum(np.interp(np.linspace(0, len(k) - 1, width), range(len(k)), k) for k in knots)
        below = y - (0.4 + 0.4 * depth + 0.17 * ridge)
        rock = mix(glow, sky, np.array(0.3 + depth))
        slope = mix(mix(rock, ground, depth + 0.04 * noise(90, 60)), glow, 1.6 * (1.05 - depth) * below)
        pixels = mix(pixels, slope, below * height)
    if rng.random() < 0.5:
        shore = int(height * rng.uniform(0.62, 0.72))
        mirrored = mix(pixels[shore : 2 * shore - height : -1], sky, 0.3 + 0.07 * noise(12, 300)[shore:])
        pixels[shore:] = mirrored
    return Image.fromarray(np.clip(pixels, 0, 255).astype(np.uint8))
