"""What a check answers. The library, the command, the cache and the API all use these shapes."""

from typing import Literal, final

# pydantic, which builds the OpenAPI document from these, needs this TypedDict before Python 3.12.
from typing_extensions import TypedDict

Verdict = Literal["declared", "likely", "unsure", "no_signs"]
FLAGGED: frozenset[Verdict] = frozenset({"declared", "likely"})
Claim = Literal["made", "edited", "neither"]
Signature = Literal["trusted", "signed", "unsigned", "tampered"]


class Evidence(TypedDict):
    """One reason for a verdict."""

    code: str
    text: str


class Provenance(TypedDict):
    """What a file's metadata says of AI. `signer` is only a claimed name unless `signature` is `trusted`."""

    claim: Claim
    signature: Signature
    signer: str | None
    tool: str | None


class ErrorRates(TypedDict):
    """Shares of images of this subject and size, from sources that the model was not fitted to."""

    real_flagged: float
    generated_missed: float


class Judgement(TypedDict):
    """What one model says of one file."""

    sha256: str
    verdict: Verdict
    score: float | None
    evidence: list[Evidence]
    model: str
    provenance: Provenance | None
    error_rates: ErrorRates | None


@final
class Report(Judgement):
    """A judgement with the path or URL that was asked about, if there was one."""

    input: str | None


class Failure(TypedDict):
    """Why there is no answer."""

    code: str
    message: str
