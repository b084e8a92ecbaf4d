"""What a picture shows, roughly. Faces and artwork draw more false alarms, so each has its own thresholds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chromatell.features.fid import Floats

OTHER, FACE, ARTWORK = SUBJECTS = ("other", "face", "artwork")


@dataclass(frozen=True)
class SubjectClassifier:
    """Linear, with a column for each of `SUBJECTS`. One that it never learnt has an intercept of -inf."""

    subject_weights: Floats  # (features, subjects)
    subject_intercepts: Floats  # (subjects,)

    def subjects(self, features: Floats) -> NDArray[np.str_]:
        leanings = features @ self.subject_weights + self.subject_intercepts
        return np.asarray(np.take(SUBJECTS, leanings.argmax(axis=1)))
