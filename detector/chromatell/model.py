"""A trained model and its file: a NumPy archive of its arrays, with the rest as JSON."""

import io
import json
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np

from chromatell.errors import SetupError
from chromatell.features.extract import FeatureSettings
from chromatell.features.fid import Floats
from chromatell.files import model_version
from chromatell.subjects import OTHER, SubjectClassifier
from chromatell.svm import Svm

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Band:
    """Thresholds for one subject from one short side up, and rates on sources left out of the fit."""

    subject: str
    min_side: int
    lower: float
    upper: float
    false_alarm_rate: float = 0
    recall: float = 0
    real_percentiles: Sequence[float] = ()  # the scores at 0%, 1%, ... 100%
    generated_percentiles: Sequence[float] = ()


def band_for(bands: list[Band], subject: str, short_side: int) -> Band:
    """A subject of which training had too few images shares the bands of `OTHER`."""
    fitting = (band for band in bands if band.subject in (subject, OTHER) and band.min_side <= short_side)
    return max(fitting, key=lambda band: (band.subject == subject, band.min_side))


@dataclass(frozen=True)
class Model:
    features: FeatureSettings
    svm: Svm
    subject_classifier: SubjectClassifier
    bands: list[Band]
    training: dict[str, Any]  # how it was made, for people to read

    def scores(self, features: Floats) -> Floats:
        return margins_to_scores(self.svm.margins(features))

    def to_bytes(self) -> bytes:
        header = {
            "format": FORMAT_VERSION,
            "features": asdict(self.features),
            "bands": [asdict(band) for band in self.bands],
            "training": self.training,
        }
        arrays = asdict(self.svm) | asdict(self.subject_classifier)
        for name in ("projection", "support_vectors"):  # nearly all of the file
            arrays[name] = arrays[name].astype(np.float16)
        file = io.BytesIO()
        np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            if header["format"] != FORMAT_VERSION:
                raise SetupError(f"The model has format {header['format']}, which needs a newer Chromatell.")
            svm, subjects = (
                {field.name: archive[field.name].astype(np.float32) for field in fields(part)}
                for part in (Svm, SubjectClassifier)
            )
        settings = FeatureSettings(**header["features"])
        bands = [Band(**band) for band in header["bands"]]
        return cls(settings, Svm(**svm), SubjectClassifier(**subjects), bands, header["training"])


def margins_to_scores(margins: Floats) -> Floats:
    """Squash margins into 0 to 1. The order is kept; the result is no probability."""
    squashed: Floats = np.tanh(margins, dtype=np.float64)
    return (1 + squashed) / 2


def read_model(path: Path) -> tuple[Model, str]:
    """Give the model in a file, and its version."""
    try:
        data = path.read_bytes()
        return Model.from_bytes(data), model_version(data)
    except OSError as error:
        raise SetupError(f"The model {path} cannot be read: {error.strerror}.") from error
    except (EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise SetupError(f"{path} is not a model made by `chromatell train`.") from error
