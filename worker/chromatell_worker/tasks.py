"""What a worker asks of its scorers, and within which caps."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from chromatell.report import Failure, Judgement

if TYPE_CHECKING:  # A scorer starts faster without SQLAlchemy.
    from chromatell_store.images import Examination

When = Literal["always", "if_flagged", "never"]

CPU_SECONDS = 15  # for one image
MEMORY = 830 * 10**6  # with the model, so that a scorer and the process that feeds it stay under a gigabyte
LEAST_FOR_IMAGES = 300 * 10**6  # should a model leave less than this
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
    examination: "Examination | None"


class Fingerprint:
    """Answered with the perceptual hash."""
