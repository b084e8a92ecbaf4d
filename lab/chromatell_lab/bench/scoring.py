"""The library on one core, beside what a developer would otherwise use."""

import io
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

import chromatell
from chromatell.features.fid import fid_features
from chromatell_lab.bench.pictures import photo_jpegs
from chromatell_lab.bench.reference import reference_fid
from chromatell_lab.bench.row import Row
from chromatell_lab.bench.vit import vit_scorer

Input = TypeVar("Input")


def measure() -> Iterator[Row]:
    """Every image takes the same path, so the share of real ones has no bearing on the time."""
    vit = vit_scorer()
    with threadpool_limits(1):
        arrays = [np.asarray(_decoded(data)) for data in photo_jpegs(11, (1024, 1024))]
        np.testing.assert_allclose(fid_features(arrays[0]), reference_fid(arrays[0]), rtol=1e-4)
        ours, theirs = _mean_milliseconds([fid_features, reference_fid], arrays)
        yield Row("The paper's features, 1024 px, against plain SciPy", ours, "ms", theirs, at_most=1 / 3)

        usual, theirs = _mean_milliseconds([chromatell.check, vit], photo_jpegs(31, (1080, 1080)))
        yield Row("Bytes to verdict, 1080 px, against a ViT-S/16", usual, "ms", theirs, at_most=1 / 4)

        for side in (48, 160):
            ours, theirs = _mean_milliseconds([chromatell.check, vit], photo_jpegs(6, (side, side)))
            yield Row(f"Bytes to verdict, {side} px, against a ViT-S/16", ours, "ms", theirs)

        for megapixels, size in ((12, (4000, 3000)), (50, (8660, 5774))):
            ours, decoding = _mean_milliseconds([chromatell.check, _decoded], photo_jpegs(6, size))
            work = f"Bytes to verdict, {megapixels} megapixels, against 1.3 full decodes and a 1080 px check"
            yield Row(work, ours, "ms", 1.3 * decoding + usual, at_most=1)


def _decoded(data: bytes) -> Image.Image:
    image = Image.open(io.BytesIO(data))
    image.load()
    return image


def _mean_milliseconds(rivals: list[Callable[[Input], object]], inputs: Sequence[Input]) -> list[float]:
    """They take turns, so that a busy spell slows all alike. The first input only warms them up."""

    def timed(rival: Callable[[Input], object], each: Input) -> float:
        start = time.perf_counter()
        rival(each)
        return 1000 * (time.perf_counter() - start)

    means: list[float] = np.mean([[timed(r, each) for r in rivals] for each in inputs][1:], axis=0).tolist()
    return means
