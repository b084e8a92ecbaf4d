"""Which images and renditions training uses."""

import random

from chromatell_lab.corpus import Source
from chromatell_lab.describe import ORIGINAL
from chromatell_lab.table import Job

_MOST_RENDITIONS = 2  # of one image; new images teach more
_FEWEST_ORIGINALS = 30  # of a source. Originals only set thresholds, so a sample of them is enough.
_ORIGINALS_SHARE = 0.15


def training_jobs(sources: list[Source], per_source: int) -> list[Job]:
    """Capping each source's renditions keeps a few large ones from deciding the fit and the thresholds."""
    jobs = []
    for source in sources:
        files = random.Random(source.name).sample(source.files, len(source.files))
        most = (
            per_source if source.origin else _MOST_RENDITIONS * len(files)
        )  # Loose images are no one source.
        files = files[:most]
        originals = max(_FEWEST_ORIGINALS, _ORIGINALS_SHARE * len(files))
        for index, path in enumerate(files):
            numbers = [number for number in range(_MOST_RENDITIONS) if number * len(files) + index < most]
            jobs.append(Job(source, path, [*numbers, ORIGINAL] if index < originals else numbers))
    return jobs
