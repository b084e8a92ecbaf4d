"""A trained model and its file: a NumPy archive of the SVM's arrays, with the rest as JSON."""

import io
import json
import zipfile
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np

from chromatell.errors import SetupError
from chromatell.features.extract import FeatureSettings
from chromatell.features.fid import Floats
from chromatell.files import model_version
from chromatell.svm import Svm

FORMAT_VERSION = 1


@dataclass(frozen=True)
class SizeBand:
    """Thresholds and rates for images from one short side up, measured on sources left out of the fit."""

    min_side: int
    lower: float
    upper: float
    false_alarm_rate: float
    recall: float


@dataclass(frozen=True)
class Model:
    features: FeatureSettings
    svm: Svm
    bands: list[SizeBand]  # smallest first
    training: dict[str, Any]  # how it was made, for people to read

    def scores(self, features: Floats) -> Floats:
        return margins_to_scores(self.svm.margins(features))

    def band_for(self, short_side: int) -> SizeBand:
        return next(band for band in reversed(self.bands) if short_side >= band.min_side)

    def to_bytes(self) -> bytes:
        header = {
            "format": FORMAT_VERSION,
            "features": asdict(self.features),
            "bands": [asdict(band) for band in self.bands],
            "training": self.training,
        }
        arrays = asdict(self.svm)
        arrays["support_vectors"] = arrays["support_vectors"].astype(np.float16)  # most of the file
        file = io.BytesIO()
        np.savez_compressed(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            if header["format"] != FORMAT_VERSION:
                raise SetupError(f"The model has format {header['format']}, which needs a newer Chromatell.")
            svm = Svm(**{field.name: archive[field.name].astype(np.float32) for field in fields(Svm)})
        bands = [SizeBand(**band) for band in header["bands"]]
        return cls(FeatureSettings(**header["features"]), svm, bands, header["training"])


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
