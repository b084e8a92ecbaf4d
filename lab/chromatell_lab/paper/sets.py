"""Which of the corpus's sources each comparison uses, and the paper's 5:1 split of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path

from chromatell.errors import SetupError
from chromatell.files import read_image, sha256_of
from chromatell_lab.corpus import FORMS, Source, read_sources
from chromatell_lab.paper.samples import Box, Sample, Samples, Split, counts

FEWEST_FITTED = 6  # of each class, so that each half of them fills three folds
UNSEEN_IMAGES = 150  # of each source


@dataclass(frozen=True)
class Sources:
    """Names of `train` sources. A sixth of each is scored, unless `scored` names sources for that."""

    fitted: Sequence[str]
    scored: Sequence[str] = ()


@dataclass(frozen=True)
class Sheet:
    """The layout of contact sheets, on which some repositories keep their results."""

    side: int
    gap: int = 0
    columns: Sequence[int] = ()  # Rows take one tile each from these in turn. Empty takes every tile.

    def boxes(self, width: int, height: int) -> list[Box]:
        pitch = self.side + self.gap
        cells = list(product(range(height // pitch), range(width // pitch)))
        if self.columns:
            cells = [
                (row, column) for row, column in cells if column == self.columns[row % len(self.columns)]
            ]
        corners = ((self.gap + column * pitch, self.gap + row * pitch) for row, column in cells)
        return [(left, top, left + self.side, top + self.side) for left, top in corners]


CELEBA = ("faces-trung-jeager-2019-real",)
CELEBA_HQ = ("faces-santaz-sahithi-real", "faces-clovaai-real")
STYLEGAN2 = ("faces-jcpeterson-stylegan2",)
MAIN = Sources((*CELEBA, *STYLEGAN2))
EVERY_COPY = Sources((*MAIN.fitted, *CELEBA_HQ, "faces-bhunakit-stylegan2"))
FULL_SIZE = Sources((*CELEBA_HQ, *STYLEGAN2))

OTHER_GANS = {
    "StarGAN": Sources(("paper-stargan-inputs", "paper-stargan")),
    "PGGAN": Sources((*CELEBA_HQ, "faces-santaz-sahithi-progan")),
    "StyleGAN": Sources(("faces-santaz-sahithi-real-crops", "faces-santaz-sahithi-stylegan")),
    "CycleGAN": Sources(
        [
            f"pairs-{owner}-{part}"
            for owner in ("kerrk07", "silverengineered")
            for part in ("real", "real-art", "cyclegan")
        ]
    ),
    "DiscoGAN": Sources(("paper-discogan-targets", "paper-discogan")),
}
_DIFFUSION = ("dalle3", "deepfloyd", "midjourney6", "sd21", "sdxl", "sdxl-turbo")
LEFT_OPEN = {
    "Stable Diffusion 2.1 faces": Sources((*CELEBA_HQ, "gen-gebaltso-sd21")),
    "Six diffusion models, mixed content": Sources(
        [f"more-olivaoriol-{part}" for part in ("real", *_DIFFUSION)]
    ),
    "The GANs above, mixed content": Sources(
        list(dict.fromkeys(name for sources in OTHER_GANS.values() for name in sources.fitted))
    ),
    # Frames of one video are nearly alike, so the table of sources splits these by video.
    "Face swaps": Sources(
        ("paper-mesonet-real", "paper-mesonet-swaps"),
        ("paper-mesonet-real-held-out", "paper-mesonet-swaps-held-out"),
    ),
}
GENERATORS = OTHER_GANS | LEFT_OPEN
# The shipped model was trained on the others' sources, except DiscoGAN's, which are too small for it.
NEW_TO_PRODUCT = ("StarGAN", "Face swaps")
_SHEETS = {
    "paper-stargan-inputs": Sheet(128, columns=[0]),
    "paper-stargan": Sheet(128, columns=range(1, 7)),
    "paper-discogan-targets": Sheet(64, gap=2),
    "paper-discogan": Sheet(64, gap=2),
}


class MissingSourceError(SetupError):
    pass


class Corpus:
    def __init__(self, folder: Path, tables: Sequence[Path], seed: int, limit: int | None) -> None:
        self._folder, self._tables, self._seed, self._limit = folder, tables, seed, limit
        self._train = {source.name: source for source in read_sources("train", [folder], tables=tables)}
        self._samples = cache(self._read)

    def split(self, sources: Sources) -> Split:
        if missing := [name for name in (*sources.fitted, *sources.scored) if name not in self._train]:
            raise MissingSourceError(f"{self._folder} has no `train` originals of {', '.join(missing)}.")
        fitted, scored = [], [sample for name in sources.scored for sample in self._samples(name)]
        for samples in map(self._samples, sources.fitted):
            sixth = 0 if sources.scored else round(len(samples) / 6)
            scored += samples[:sixth]
            fitted += samples[sixth:]
        if min(counts(fitted)) < FEWEST_FITTED or not min(counts(scored)):
            raise SetupError(
                f"{', '.join(sources.fitted)} give too few images: a study needs {FEWEST_FITTED} real and "
                f"{FEWEST_FITTED} generated ones to fit to, and one of each to score."
            )
        return Split(self._shuffled(fitted), self._shuffled(scored))

    def unseen_faces(self) -> Samples:
        """Give the real and the StyleGAN2 faces of `test`. They are scored, and nothing is fitted to them."""
        samples = [
            sample
            for source in read_sources("test", [self._folder], tables=self._tables)
            if source.form == FORMS[0] and source.is_faces
            if source.kind == "stylegan2" or not source.generated
            for sample in self._pictures(source)[:UNSEEN_IMAGES]
        ]
        if not min(counts(samples)):
            raise SetupError(f"{self._folder} needs real and StyleGAN2 faces among its `test` originals.")
        return samples

    def _read(self, name: str) -> Samples:
        return self._pictures(self._train[name])

    def _pictures(self, source: Source) -> Samples:
        files = [Sample(path, sha256_of(read_image(path)), source.generated) for path in source.files]
        if sheet := _SHEETS.get(source.name):
            files = [replace(file, box=box) for file in files for box in sheet.boxes(*file.image().size)]
        return self._shuffled(files)[: self._limit]

    def _shuffled(self, samples: Samples) -> Samples:
        """Order by file and row, so that a face and its edit fall on one side of a split."""

        def place(sample: Sample) -> str:
            return sha256_of(f"{self._seed} {sample.sha256} {sample.box and sample.box[1]}".encode())

        return sorted(samples, key=place)
