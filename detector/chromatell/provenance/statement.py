"""What one piece of metadata says, in terms that all the readers share."""

import re
import unicodedata
from dataclasses import dataclass

from chromatell.report import Claim

MAX_NAME_LENGTH = 48

# IPTC's digital source types. Of the others, `algorithmicMedia` and `algorithmicallyEnhanced` sound like AI,
# but mean fractals, sharpening and the like.
_CLAIMS: dict[str, Claim] = {
    "trainedalgorithmicmedia": "made",
    "compositewithtrainedalgorithmicmedia": "edited",
    "compositesynthetic": "edited",
}
_CAPTURES = {"digitalcapture", "computationalcapture", "negativefilm", "positivefilm", "print"}


@dataclass(frozen=True)
class Statement:
    claim: Claim
    tool: str | None = None


def claim_of(source_type: object) -> Claim:
    return _CLAIMS.get(_term(source_type), "neither")


def is_capture(source_type: object) -> bool:
    return _term(source_type) in _CAPTURES


def _term(source_type: object) -> str:
    """Writers give the term as a URI, with a prefix, or bare."""
    return str(source_type).strip().rpartition("/")[2].rpartition(":")[2].lower()


def safe_name(name: object) -> str | None:
    """Make a name from a file fit to quote: short, on one line, with no quotes, ticks or control codes."""
    if not isinstance(name, str):
        return None
    composed = unicodedata.normalize("NFC", name[: 10 * MAX_NAME_LENGTH])
    plain = " ".join(re.sub(r"[^\w.,&+/·-]", " ", composed).split())
    return plain[: MAX_NAME_LENGTH - 1] + "…" if len(plain) > MAX_NAME_LENGTH else plain or None
