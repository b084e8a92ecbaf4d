"""Take measures of many pictures on all cores. Each is kept as it comes, so that a stopped run resumes."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from PIL import Image
from tqdm import tqdm

from chromatell.features.fid import Floats
from chromatell_lab.paper.samples import Samples

# Raise this when a treatment, a measure or a rival's training changes: the cache cannot see that.
RECIPE_VERSION = 1
_BATCH = 8


@dataclass(frozen=True)
class Measure:
    name: str  # of all that its numbers depend on, besides the picture
    take: Callable[[list[Image.Image]], ArrayLike]  # gives a row for each picture


def each(name: str, take: Callable[[Image.Image], ArrayLike]) -> Measure:
    return Measure(name, lambda images: np.array([np.ravel(take(image)) for image in images]))


class Gauge:
    def __init__(self, cache: Path) -> None:
        self.folder = cache / f"paper-{RECIPE_VERSION}"
        self.folder.mkdir(parents=True, exist_ok=True)

    def __call__(self, samples: Samples, measure: Measure) -> Floats:
        """Give a row for each sample."""
        with closing(sqlite3.connect(self.folder / "measures.db", timeout=60)) as database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS kept (name, key, row, PRIMARY KEY (name, key))")
            query = "SELECT row FROM kept WHERE name = ? AND key = ?"

            def kept(key: str) -> Sequence[bytes] | None:
                row: Sequence[bytes] | None = database.execute(query, (measure.name, key)).fetchone()
                return row

            rows = {sample.key: row[0] for sample in samples if (row := kept(sample.key))}
            for taken in _taken([sample for sample in samples if sample.key not in rows], measure):
                with database:
                    database.executemany(
                        "REPLACE INTO kept VALUES (?, ?, ?)",
                        [(measure.name, *item) for item in taken.items()],
                    )
                rows |= taken
        return np.stack([np.frombuffer(rows[sample.key], np.float32) for sample in samples])


def _taken(samples: Samples, measure: Measure) -> Iterator[dict[str, bytes]]:
    def take(batch: Samples) -> dict[str, bytes]:
        rows = np.asarray(measure.take([sample.image() for sample in batch]), np.float32)
        return {sample.key: row.tobytes() for sample, row in zip(batch, rows, strict=True)}

    if not samples:
        return
    batches = (samples[start : start + _BATCH] for start in range(0, len(samples), _BATCH))
    parallel = Parallel(-1, require="sharedmem", return_as="generator")
    with tqdm(None, measure.name, len(samples), leave=False, unit="image") as progress:
        for taken in parallel(map(delayed(take), batches)):
            progress.update(len(taken))
            yield taken
