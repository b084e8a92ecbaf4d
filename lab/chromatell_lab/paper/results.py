"""What the studies found, on its way to the page."""

from collections.abc import Iterable
from dataclasses import dataclass

from chromatell_lab.paper.choices import Aucs, Trial
from chromatell_lab.paper.densities import Densities
from chromatell_lab.paper.methods import Reading
from chromatell_lab.paper.metrics import Scores
from chromatell_lab.paper.samples import Split

FID, RETUNED, REFITTED, AGAINST_CELEBA = "FID", "FID, retuned", "FID, refitted", "FID, against CelebA"
RIVALS = ("AutoGAN", "FakeSpotter")
SIZE, PRODUCT = "size alone", "Chromatell"
METHODS = (FID, RETUNED, REFITTED, AGAINST_CELEBA, *RIVALS, SIZE, PRODUCT)
PAPERS, EVERY = "Originals", "Every copy"
SHRUNK, UNSHRUNK, UNSEEN, UNSEEN_SHRUNK = CONTROLS = ("128 px", "1024 px", "Unseen", "Unseen, 128 px")


def in_order(methods: Iterable[str]) -> list[str]:
    return sorted(set(methods), key=METHODS.index)


@dataclass(frozen=True)
class Comparison:
    split: Split
    scores: dict[str, Scores]  # by method
    retuned: Reading | None


@dataclass(frozen=True)
class Results:
    seed: int
    model_version: str
    choice_split: Split
    trials: list[Trial]
    reading: Reading
    densities: dict[str, list[Densities]]  # of the originals, and at one size
    statistics: dict[str, Aucs]
    level_split: Split
    levels: dict[str, Aucs]
    faces: dict[str, Comparison]  # the main study and its controls
    damage_split: Split
    robustness: dict[str, dict[str, list[float]]]  # AUC by kind of damage, method and level
    generators: dict[str, Comparison]
    missing: list[str]  # generators whose sources the corpus lacks
