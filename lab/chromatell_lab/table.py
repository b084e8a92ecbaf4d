"""Features of many images as one table, computed on all cores and cached source by source."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Memory, Parallel, delayed
from numpy.typing import NDArray
from tqdm import tqdm

from chromatell.decode import decode
from chromatell.detector import why_unscorable
from chromatell.errors import CheckError
from chromatell.features.extract import FeatureSettings, extract
from chromatell.features.fid import Floats
from chromatell.files import read_image
from chromatell_lab.corpus import Source
from chromatell_lab.renditions import renditions

# Raise this when decoding, the renditions or the features' arithmetic change: the cache cannot see that.
RECIPE_VERSION = 1
Row = tuple[Floats, int, bool]


@dataclass(frozen=True)
class Table:
    """Columns of equal length, with a row for each original or rendition."""

    features: Floats
    short_side: NDArray[np.int_]
    is_original: NDArray[np.bool_]
    generated: NDArray[np.bool_]
    is_face: NDArray[np.bool_]
    repository: NDArray[np.str_]

    def __len__(self) -> int:
        return len(self.generated)

    def __getitem__(self, rows: NDArray[Any]) -> "Table":
        return Table(**{name: column[rows] for name, column in vars(self).items()})


def build_table(sources: list[Source], settings: FeatureSettings, cache: Path) -> Table:
    """An interrupted run resumes at the first source that it had not finished."""
    describe = delayed(Memory(cache, verbose=0).cache(_describe_files))
    jobs = (describe(source.files, settings, _cache_stamp(source.files)) for source in sources)
    rows = []
    with tqdm(total=sum(len(source.files) for source in sources), desc="Features", unit="image") as progress:
        for source, described in zip(sources, Parallel(-1, return_as="generator")(jobs), strict=True):
            rows += [(*row, source.generated, source.is_faces, source.repository) for row in described]
            progress.update(len(source.files))
    return Table(*map(np.array, zip(*rows, strict=True)))


def _cache_stamp(files: list[Path]) -> object:
    return RECIPE_VERSION, [(stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, files)]


def _describe_files(files: list[Path], settings: FeatureSettings, cache_stamp: object) -> list[Row]:
    rows = []
    for path in files:
        try:
            original = decode(read_image(path))
        except CheckError as error:
            print(f"Skipped {path}: {error}", file=sys.stderr)
            continue
        for picture in [original, *map(decode, renditions(original.image, seed=path.name))]:
            if not why_unscorable(picture):
                rows.append((extract(picture, settings), picture.short_side, picture is original))
    return rows
