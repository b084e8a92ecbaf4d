"""Many images as one table of labels and one matrix of features, computed on all cores."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from tqdm import tqdm

from chromatell.backbone.encoder import prepare_graph
from chromatell.errors import CheckError, SetupError
from chromatell.features.extract import FeatureSettings
from chromatell.features.fid import Floats
from chromatell.quality import why_degraded
from chromatell.subjects import SubjectClassifier
from chromatell.svm import Svm
from chromatell_lab.corpus import Source
from chromatell_lab.describe import Description, describe


@dataclass(frozen=True)
class Job:
    source: Source
    path: Path
    numbers: list[int]  # of the renditions to describe


@dataclass(frozen=True)
class Table:
    """Columns of equal length, with a row for each original or rendition."""

    sha256: NDArray[np.str_]
    generated: NDArray[np.bool_]
    origin: NDArray[np.str_]  # the image's hash where it is unknown
    kind: NDArray[np.str_]
    is_face: NDArray[np.bool_]
    form: NDArray[np.str_]
    short_side: NDArray[np.int_]
    compression: NDArray[np.str_]
    treatment: NDArray[np.str_]
    is_scorable: NDArray[np.bool_]
    is_degraded: NDArray[np.bool_]

    @property
    def is_original(self) -> NDArray[np.bool_]:
        return np.asarray(self.treatment == "original")

    def __len__(self) -> int:
        return len(self.generated)

    def __getitem__(self, rows: NDArray[Any]) -> "Table":
        return Table(**{name: column[rows] for name, column in vars(self).items()})


@dataclass(frozen=True)
class Features:
    matrix: Floats  # 16-bit, with zeros for a row that cannot be scored
    blocks: dict[str, slice]  # of its columns

    def margins(self, svm: Svm, rows: NDArray[np.int_]) -> Floats:
        batches = np.array_split(rows, len(rows) // 1000 + 1)  # bounds the kernel matrix
        return np.concatenate([svm.margins(self.matrix[batch]) for batch in batches])

    def subjects(self, classifier: SubjectClassifier) -> NDArray[np.str_]:
        batches = np.array_split(self.matrix, len(self.matrix) // 1000 + 1)
        return np.concatenate([classifier.subjects(batch) for batch in batches])


def build_table(jobs: list[Job], settings: FeatureSettings, cache: Path) -> tuple[Table, Features]:
    """An interrupted run resumes with the images that it had not finished."""
    if settings.backbone:
        prepare_graph(settings.overview_side)
    rows: list[dict[str, object]] = []
    features = None
    for source, described in _descriptions(jobs, settings, cache):
        if described.blocks:
            features = features or _empty_features(described.blocks, sum(len(job.numbers) for job in jobs))
            features.matrix[len(rows)] = np.concatenate(list(described.blocks.values()))
        rows.append(_row(source, described))
    if not features:
        raise SetupError("None of the images can be scored: they are unreadable, too small or flat.")
    table = Table(**{name: np.array([row[name] for row in rows]) for name in rows[0]})
    return table, Features(features.matrix[: len(rows)], features.blocks)


def _descriptions(
    jobs: list[Job], settings: FeatureSettings, cache: Path
) -> Iterator[tuple[Source, Description]]:
    results = Parallel(-1, return_as="generator")(
        delayed(_describe_or_fail)(job.path, job.numbers, settings, cache) for job in jobs
    )
    for job, result in zip(jobs, tqdm(results, "Features", len(jobs), unit="image"), strict=True):
        if isinstance(result, CheckError):
            tqdm.write(f"Skipped {job.path}: {result}", file=sys.stderr)
        else:
            yield from ((job.source, described) for described in result)


def _describe_or_fail(*arguments: Any) -> list[Description] | CheckError:
    try:
        return describe(*arguments)
    except CheckError as error:
        return error


def _empty_features(blocks: dict[str, Floats], rows: int) -> Features:
    ends = np.cumsum([len(block) for block in blocks.values()]).tolist()
    columns = {name: slice(end - len(blocks[name]), end) for name, end in zip(blocks, ends, strict=True)}
    return Features(np.zeros((rows, ends[-1]), np.float16), columns)


def _row(source: Source, described: Description) -> dict[str, object]:
    return {
        "sha256": described.sha256,
        "generated": source.generated,
        "origin": source.origin or described.sha256,
        "kind": source.kind,
        "is_face": source.is_faces,
        "form": source.form,
        "short_side": described.short_side,
        "compression": described.compression,
        "treatment": described.treatment,
        "is_scorable": described.quality is not None,
        "is_degraded": bool(described.quality and why_degraded(described.quality)),
    }
