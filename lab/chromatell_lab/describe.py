"""One image file's features, and those of its renditions, each kept in a cache under the file's hash."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from chromatell.decode import Picture, decode, file_format
from chromatell.features.extract import FeatureSettings, extract
from chromatell.features.fid import Floats
from chromatell.files import read_image, sha256_of
from chromatell.quality import Quality, measure_quality, why_unscorable
from chromatell_lab.renditions import rendition

# Raise this when decoding, the renditions or the features' arithmetic change: the cache cannot see that.
RECIPE_VERSION = 3
ORIGINAL = -1  # in place of a rendition's number: the file as it is


@dataclass(frozen=True)
class Description:
    sha256: str  # of the file, for its renditions too
    short_side: int
    compression: str
    treatment: str
    quality: Quality | None  # None if the picture cannot be scored
    blocks: dict[str, Floats]


def describe(
    path: Path, numbers: Sequence[int], settings: FeatureSettings, folder: Path
) -> list[Description]:
    """Describe the renditions with these numbers. Raises `CheckError` if the file is no image."""
    data = read_image(path)
    sha256 = sha256_of(data)
    original = cache(lambda: decode(data))
    folder /= f"features-{sha256_of(repr((RECIPE_VERSION, settings)).encode())[:12]}"

    def compute(number: int) -> Description:
        picture = original()
        compression, treatment = file_format(data), "original"
        if number != ORIGINAL and not why_unscorable(picture):
            copy = rendition(picture.image, sha256, number)
            picture, compression, treatment = decode(copy.data), copy.compression, copy.treatment
        return Description(sha256, picture.short_side, compression, treatment, *_measured(picture, settings))

    files = {number: folder / sha256[:2] / f"{sha256[2:32]}_{number}.npz" for number in numbers}
    for number, file in files.items():
        if not file.exists():
            _save(compute(number), file)
    return [_load(file) for file in files.values()]


def _measured(picture: Picture, settings: FeatureSettings) -> tuple[Quality | None, dict[str, Floats]]:
    return (None, {}) if why_unscorable(picture) else (measure_quality(picture), extract(picture, settings))


def _save(description: Description, file: Path) -> None:
    facts = asdict(description)
    blocks = {name: block.astype(np.float16) for name, block in facts.pop("blocks").items()}
    file.parent.mkdir(parents=True, exist_ok=True)
    unfinished = file.with_name(f"{os.getpid()}.npz")
    np.savez(unfinished, facts=np.frombuffer(json.dumps(facts).encode(), np.uint8), **blocks)
    unfinished.replace(file)


def _load(file: Path) -> Description:
    with np.load(file) as archive:
        blocks = dict(archive)
    facts = json.loads(blocks.pop("facts").tobytes())
    quality = facts.pop("quality")
    return Description(**facts, quality=quality and Quality(**quality), blocks=blocks)
