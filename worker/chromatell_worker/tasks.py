"""What a worker asks of its scorers, and within which caps."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from chromatell.report import Failure, Judgement
from chromatell_store.images import Examination

When = Literal["always", "if_flagged", "never"]

CPU_SECONDS = 15  # for one image
MEMORY = 560 << 20  # beyond the loaded model's. 100 megapixels take 400 MB once decoded.
TOO_COMPLEX = Failure(code="too_complex", message="The image takes too much time or memory to decode.")


@dataclass(frozen=True)
class Judge:
    sha256: str
    cached: Judgement | None
    examine: When
    keep_pixels: bool

    def wants_examination(self, is_flagged: bool) -> bool:
        return self.examine == "always" or (self.examine == "if_flagged" and is_flagged)


class Judged(NamedTuple):
    judgement: Judgement
    examination: Examination | None


class Fingerprint:
    """Answered with the perceptual hash."""
