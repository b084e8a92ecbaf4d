"""From a score to a verdict, with its reasons in plain words."""

from bisect import bisect_left
from collections.abc import Sequence

from chromatell.model import Band
from chromatell.report import ErrorRates, Evidence, Verdict
from chromatell.subjects import ARTWORK, FACE, OTHER

_LOOK = "Its surfaces, lighting and fine texture"
_ITS_LIKE = {OTHER: "images", FACE: "pictures of faces", ARTWORK: "artworks"}


def verdict_for(score: float, band: Band) -> Verdict:
    return "likely" if score > band.upper else "no_signs" if score < band.lower else "unsure"


def error_rates(band: Band) -> ErrorRates:
    # No sample can show that false alarms never happen, so that is never claimed.
    return ErrorRates(
        real_flagged=max(0.001, round(band.false_alarm_rate, 3)), generated_missed=round(1 - band.recall, 2)
    )


def decide(score: float, band: Band) -> tuple[Verdict, list[Evidence]]:
    verdict = verdict_for(score, band)
    if verdict == "likely":
        wrong = round(1000 * error_rates(band)["real_flagged"])
        texts = {
            "high_score": f"{_LOOK} are much more like those of generated images than of human-made ones.",
            "error_rates": f"Among {_ITS_LIKE[band.subject]} of this size, the check wrongly flags about "
            f"{wrong} in 1,000 human-made ones, "
            f"and catches about {100 * band.recall:.0f} in 100 generated ones.",
        }
    elif verdict == "no_signs":
        texts = {
            "low_score": f"{_LOOK} are unlike those of most generated images.",
            "not_proof": "Some generated images pass this check, "
            "and editing or recompression can erase the signs.",
        }
    else:
        real, generated = (
            _percent_above(score, of) for of in (band.real_percentiles, band.generated_percentiles)
        )
        texts = {
            "between_thresholds": f"{_LOOK} occur in both human-made and generated images.",
            "comparison": f"About {real} in 100 human-made images look at least this much like AI's work, "
            f"as do {generated} in 100 generated ones.",
        }
    return verdict, [Evidence(code=code, text=text) for code, text in texts.items()]


def _percent_above(score: float, percentiles: Sequence[float]) -> int:
    return min(99, max(1, 100 - bisect_left(percentiles, score)))
