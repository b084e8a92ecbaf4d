"""From a score to a verdict, with its reasons in plain words."""

from chromatell.limits import MIN_SIDE
from chromatell.model import SizeBand
from chromatell.report import Evidence, Verdict

TOO_SMALL = Evidence(code="too_small", text=f"It is too small to judge: a side is under {MIN_SIDE} pixels.")
FLAT = Evidence(code="flat", text="It is almost one plain colour, so it has no detail to judge.")
_PATTERNS = "Its fine patterns of colour and texture"


def decide(score: float, band: SizeBand) -> tuple[Verdict, list[Evidence]]:
    if score > band.upper:
        finding = f"{_PATTERNS} are more like those of generated images than of human-made ones."
        # No sample can show that the rate is zero, so the text never says so.
        wrong = max(1, round(100 * band.false_alarm_rate))
        rates = (
            f"At this size, the check wrongly flags about {wrong} in 100 human-made images "
            f"(more among portraits), and catches about {100 * band.recall:.0f} in 100 generated ones."
        )
        return "likely", [Evidence(code="high_score", text=finding), Evidence(code="error_rates", text=rates)]
    if score < band.lower:
        finding = f"{_PATTERNS} are unlike those of most generated images."
        caveat = "Some generated images pass this check, and editing or recompression can erase the signs."
        return "no_signs", [Evidence(code="low_score", text=finding), Evidence(code="not_proof", text=caveat)]
    finding = f"{_PATTERNS} occur in both human-made and generated images."
    return "unsure", [Evidence(code="between_thresholds", text=finding)]
