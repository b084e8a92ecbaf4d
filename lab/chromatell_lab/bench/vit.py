"""A ViT-S/16 at 384 px: the architecture of the lightest published detector that holds up on feeds."""

import io
from collections.abc import Callable

import numpy as np
import torch
from PIL import Image

_SIDE, _PATCH, _WIDTH, _HEADS, _LAYERS = 384, 16, 384, 6, 12


def vit_scorer() -> Callable[[bytes], object]:
    """Its weights are random, which costs the same as trained ones."""
    torch.set_num_threads(1)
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
