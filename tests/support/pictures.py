"""Synthetic pictures of two kinds that differ as the paper says: in how colour channels share fine detail."""

import io
import struct
import zlib

import numpy as np
from PIL import Image
from sklearn.datasets import load_sample_image

SIZE = (480, 360)


def picture(seed, generated, size=SIZE):
    rng = np.random.default_rng([seed, generated])
    width, height = size

    def texture(cell, channels):
        shape = (height // cell + 2, width // cell + 2)
        layers = [Image.fromarray(rng.normal(size=shape).astype(np.float32)) for _ in range(channels)]
        return np.dstack([layer.resize(size, Image.Resampling.BICUBIC) for layer in layers])

    scene = 128 + 35 * texture(160, 3)
    detail = sum(rng.uniform(5, 8) * texture(cell, 3 if generated else 1) for cell in (2, 5, 12))
    return Image.fromarray(np.clip(scene + detail, 0, 255).astype(np.uint8))


def encoded(image, file_format="JPEG", **options):
    file = io.BytesIO()
    image.save(file, file_format, **options)
    return file.getvalue()


def generated_jpeg(seed):
    """The test model calls this `likely`."""
    return encoded(picture(seed, generated=True), quality=88)


def camera_jpeg(seed):
    """The test model calls this `no_signs`."""
    return encoded(picture(seed, generated=False), quality=88)


def png_claiming(width, height):
    """A few bytes whose header claims any size."""
    data = bytearray(encoded(Image.new("L", (1, 1)), "PNG"))
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


def photo(name="china.jpg"):
    """One of scikit-learn's two sample photos."""
    return Image.fromarray(load_sample_image(name))
