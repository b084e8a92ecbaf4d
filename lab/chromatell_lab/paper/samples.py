"""The pictures of a study, and their split into those that are fitted to and those that are scored."""

from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from chromatell.decode import decode
from chromatell.errors import CheckError, SetupError
from chromatell.files import read_image, sha256_of
from chromatell_lab.paper.treatments import Treatment

Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class Sample:
    path: Path = field(repr=False)  # Left out of `key`, so that a corpus may move.
    sha256: str
    generated: bool
    box: Box | None = None  # of a tile on a contact sheet
    treatment: Treatment | None = None

    @property
    def key(self) -> str:
        return sha256_of(repr(self).encode())[:32]

    def image(self) -> Image.Image:
        try:
            image = decode(read_image(self.path)).image
        except CheckError as error:
            raise SetupError(f"{self.path}: {error}") from error
        image = image.crop(self.box) if self.box else image
        rng = np.random.default_rng(int(self.key, 16))
        return self.treatment.apply(image, rng) if self.treatment else image


Samples = list[Sample]


@dataclass(frozen=True)
class Split:
    """Each side is in random order."""

    fitted: Samples
    scored: Samples

    def balanced(self, fitted: int | None = None, scored: int | None = None) -> "Split":
        return Split(first_of_each(self.fitted, fitted), first_of_each(self.scored, scored))

    def capped(self, most: int) -> "Split":
        """Keep at most so many of each class to fit to, and all that are scored."""
        return Split(_first(self.fitted, most), self.scored)

    def treated(self, treatment: Treatment) -> "Split":
        return Split(treated(self.fitted, treatment), treated(self.scored, treatment))


def treated(samples: Samples, treatment: Treatment) -> Samples:
    return [replace(sample, treatment=treatment) for sample in samples]


def labels(samples: Samples) -> NDArray[np.bool_]:
    return np.array([sample.generated for sample in samples])


def counts(samples: Samples) -> tuple[int, int]:
    """Give the numbers of real and of generated pictures."""
    generated = int(labels(samples).sum())
    return len(samples) - generated, generated


def first_of_each(samples: Samples, most: int | None) -> Samples:
    """Give the first real and the first generated pictures, as many of one as of the other."""
    return _first(samples, min(most or len(samples), *counts(samples)))


def _first(samples: Samples, most: int) -> Samples:
    return [
        sample
        for label in (False, True)
        for sample in islice((sample for sample in samples if sample.generated == label), most)
    ]
