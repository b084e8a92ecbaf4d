"""FakeSpotter (Wang et al., 2020): a shallow network on how many neurons fire in each layer of a ResNet-50.

A neuron is a convolution's output channel, and its activation is that channel's mean over the picture.
"""

import threading
from typing import Any

import numpy as np
import torch
from PIL import Image
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.utils import compute_sample_weight

from chromatell.features.fid import Floats
from chromatell.features.views import centre_square
from chromatell_lab.paper.gauge import Gauge, Measure
from chromatell_lab.paper.methods import Method, Scorer
from chromatell_lab.paper.metrics import Scores, from_margins
from chromatell_lab.paper.rivals.resnet import SIDE, pretrained
from chromatell_lab.paper.samples import Samples, labels

_HIDDEN_LAYERS = (64, 64, 32, 16)
_IMAGENET_MEAN, _IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class _Monitor:
    """Records each neuron's activation. Threads may share one."""

    def __init__(self) -> None:
        self._resnet = pretrained(50).eval()
        self._seen = threading.local()
        self._layers = [module for module in self._resnet.modules() if isinstance(module, torch.nn.Conv2d)]
        self.widths = [layer.out_channels for layer in self._layers]
        for layer in self._layers:
            layer.register_forward_hook(self._record)

    def _record(self, layer: torch.nn.Module, inputs: Any, output: torch.Tensor) -> None:
        self._seen.means[layer] = output.mean(dim=(2, 3))

    def activations(self, images: list[Image.Image]) -> Floats:
        self._seen.means = {}
        squares = np.array([centre_square(image, min(image.size), SIDE) for image in images])
        batch = torch.from_numpy((squares / 255 - _IMAGENET_MEAN) / _IMAGENET_DEVIATION).float()
        with torch.no_grad():
            self._resnet(batch.permute(0, 3, 1, 2))
        return np.hstack([self._seen.means[layer].numpy() for layer in self._layers])


def fakespotter(gauge: Gauge, seed: int) -> Method:
    monitor = _Monitor()
    measure = Measure("ResNet-50 activations", monitor.activations)

    def by_layer(samples: Samples) -> list[Floats]:
        return np.hsplit(gauge(samples, measure), np.cumsum(monitor.widths)[:-1])

    def fit(fitted: Samples) -> Scorer:
        layers, generated = by_layer(fitted), labels(fitted)
        thresholds = [float(layer.mean()) for layer in layers]
        scaler = StandardScaler()
        network = MLPClassifier(_HIDDEN_LAYERS, alpha=1, max_iter=2000, random_state=seed).fit(
            scaler.fit_transform(firing_counts(layers, thresholds)),
            generated,
            compute_sample_weight("balanced", generated),
        )

        def score(scored: Samples) -> Scores:
            chances = network.predict_proba(scaler.transform(firing_counts(by_layer(scored), thresholds)))
            return from_margins(labels(scored), chances[:, 1] - 0.5)

        return score

    return fit


def firing_counts(layers: list[Floats], thresholds: list[float]) -> Floats:
    """Count the neurons over their layer's threshold, shaped (pictures, layers)."""
    counts = [(layer > threshold).sum(axis=1) for layer, threshold in zip(layers, thresholds, strict=True)]
    return np.column_stack(counts).astype(np.float64)
