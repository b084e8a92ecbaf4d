"""AutoGAN's classifier (Zhang, Karaman and Chang, 2019): a ResNet on each channel's log Fourier spectrum."""

import os
from functools import cache

import numpy as np
import torch
from PIL import Image
from sklearn.utils import compute_sample_weight
from torch import nn
from tqdm import tqdm

from chromatell.features.fid import Floats
from chromatell.files import sha256_of
from chromatell_lab.paper.gauge import Gauge, Measure
from chromatell_lab.paper.methods import Method, Scorer
from chromatell_lab.paper.metrics import from_margins
from chromatell_lab.paper.rivals.resnet import SIDE, pretrained
from chromatell_lab.paper.samples import Samples, labels

_FEWEST_STEPS = 40
_BATCH = 16
_LEARNING_RATE = 3e-4


def spectrum(image: Image.Image) -> Floats:
    """Of a central crop, since scaling would move or erase the peaks. Shaped (`SIDE`, `SIDE`, 3)."""
    left, top = (max(0, length - SIDE) // 2 for length in image.size)
    pixels = np.asarray(image)[top : top + SIDE, left : left + SIDE] / 255
    # Padding a smaller picture leaves each peak at its frequency.
    magnitudes = np.log(np.abs(np.fft.fft2(pixels - pixels.mean(axis=(0, 1)), (SIDE, SIDE), (0, 1))) + 1e-3)
    # As the authors have it, the 5th to 95th percentile spans -1 to 1, so low frequencies do not rule.
    low, high = np.percentile(magnitudes, (5, 95), axis=(0, 1))
    return np.asarray(np.clip(2 * (magnitudes - low) / np.maximum(high - low, 1e-6) - 1, -1, 1), np.float32)


class _Classifier(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.resnet = pretrained(18)
        for early in (
            self.resnet.embedder,
            self.resnet.encoder.stages[:2],
        ):  # for speed
            early.requires_grad_(False)
        self.head = nn.Linear(self.resnet.config.hidden_sizes[-1], 1)

    def forward(self, spectra: list[Floats]) -> torch.Tensor:
        batch = torch.from_numpy(np.stack(spectra)).permute(0, 3, 1, 2)
        return self.head(self.resnet(batch).pooler_output.flatten(1))[:, 0]


def autogan(gauge: Gauge, seed: int) -> Method:
    def fit(fitted: Samples) -> Scorer:
        name = sha256_of(repr((seed, fitted)).encode())[:12]
        file = gauge.folder / f"autogan-{name}.pt"
        if not file.exists():
            torch.save(_trained(fitted, seed).state_dict(), unfinished := file.with_suffix(f".{os.getpid()}"))
            unfinished.replace(file)
        network = _Classifier().eval()
        network.load_state_dict(torch.load(file, weights_only=True))

        def margins(images: list[Image.Image]) -> Floats:
            with torch.no_grad():
                return np.asarray(network(list(map(spectrum, images))))

        measure = Measure(f"AutoGAN {name}", margins)
        return lambda scored: from_margins(labels(scored), gauge(scored, measure)[:, 0])

    return fit


def _trained(samples: Samples, seed: int) -> _Classifier:
    torch.manual_seed(seed)
    network = _Classifier()
    network.train()
    batches = _batches(len(samples), seed)
    optimiser = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    targets = torch.tensor(labels(samples)).float()
    weights = torch.tensor(compute_sample_weight("balanced", labels(samples))).float()
    spectrum_of = cache(lambda index: spectrum(samples[index].image()))
    for batch in tqdm(batches, "Training AutoGAN", leave=False):
        margins = network(list(map(spectrum_of, batch)))
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(margins, targets[batch], weights[batch]).backward()
        optimiser.step()
        schedule.step()
    return network


def _batches(count: int, seed: int) -> list[list[int]]:
    """One pass over the pictures, or as many as fill `_FEWEST_STEPS`."""
    rng, needed = np.random.default_rng(seed), _BATCH * max(_FEWEST_STEPS, -(-count // _BATCH))
    order = np.concatenate([rng.permutation(count) for _ in range(needed // count + 1)])
    batches: list[list[int]] = order[:needed].reshape(-1, _BATCH).tolist()
    return batches
