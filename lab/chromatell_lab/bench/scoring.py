"""Bytes to verdict on one core, beside the architecture of the lightest detector that holds up on feeds."""

import io
import time
from collections.abc import Callable, Iterator

import numpy as np
import torch
from PIL import Image
from threadpoolctl import threadpool_limits

import chromatell
from chromatell_lab.bench.pictures import photo_jpegs
from chromatell_lab.bench.row import Row

_SIDE, _PATCH, _WIDTH, _HEADS, _LAYERS = 384, 16, 384, 6, 12  # ViT-S/16


def measure() -> Iterator[Row]:
    """Every image takes the same path, so the share of real ones has no bearing on the time."""
    torch.set_num_threads(1)
    with threadpool_limits(1):
        ours, theirs = _mean_milliseconds([chromatell.check, _vit()], photo_jpegs(31, (1080, 1080)))
    yield Row("Bytes to verdict, 1080 px JPEG, against ViT-S/16", ours, "ms", theirs, at_most=1 / 3)


def _vit() -> Callable[[bytes], object]:
    """Its weights are random, which costs the same as trained ones."""
    embed = torch.nn.Conv2d(3, _WIDTH, _PATCH, _PATCH)
    layer = torch.nn.TransformerEncoderLayer(
        _WIDTH, _HEADS, 4 * _WIDTH, activation="gelu", batch_first=True, norm_first=True
    )
    encoder = torch.nn.TransformerEncoder(layer, _LAYERS, enable_nested_tensor=False).eval()

    def score(data: bytes) -> object:
        pixels = np.asarray(Image.open(io.BytesIO(data)).resize((_SIDE, _SIDE)), np.float32) / 255
        with torch.inference_mode():
            return encoder(embed(torch.from_numpy(pixels).permute(2, 0, 1)[None]).flatten(2).transpose(1, 2))

    return score


def _mean_milliseconds(rivals: list[Callable[[bytes], object]], files: list[bytes]) -> list[float]:
    """They take turns, so that a busy spell slows all alike. The first file only warms them up."""

    def timed(rival: Callable[[bytes], object], data: bytes) -> float:
        start = time.perf_counter()
        rival(data)
        return 1000 * (time.perf_counter() - start)

    means: list[float] = np.mean([[timed(r, data) for r in rivals] for data in files][1:], axis=0).tolist()
    return means
