"""How each verdict is worded for people. Nothing is ever called real."""

from typing import Literal

from typing_extensions import TypedDict

from chromatell.report import Provenance, Verdict
from chromatell_store.tables import Decision


class Badge(TypedDict):
    text: str
    tone: Literal["alert", "neutral", "quiet"]
    explanation: str


BADGES: dict[Verdict, Badge] = {
    "declared": Badge(
        text="Unverified AI label",  # A narrow image cuts the text short, so the doubt comes first.
        tone="alert",
        explanation="The file itself says that AI made it. "
        "This is an unverified claim, which anyone could have added.",
    ),
    "likely": Badge(
        text="Likely AI",
        tone="alert",
        explanation="This image has patterns typical of AI generators. That is an estimate, not proof.",
    ),
    "unsure": Badge(
        text="Can't tell", tone="neutral", explanation="There is not enough evidence either way."
    ),
    "no_signs": Badge(
        text="No signs of AI",
        tone="quiet",
        explanation="No patterns typical of AI generators were found. That does not prove who made it.",
    ),
}
_REVIEWED: dict[Decision, Badge] = {
    "ai": Badge(
        text="Reviewed: AI",
        tone="alert",
        explanation="A reviewer on this server looked at this image and judged that AI made it. "
        "That is one person's judgement, shown in place of the automatic check's.",
    ),
    "not_ai": Badge(
        text="Cleared by a reviewer",
        tone="quiet",
        explanation="A reviewer on this server looked at this image and does not think that AI made it. "
        "That is shown in place of the automatic check's verdict, and does not prove who made it.",
    ),
}


def badge_for(verdict: Verdict, provenance: Provenance | None, decision: Decision | None = None) -> Badge:
    """Only a trusted signer is named, since anyone can sign under any name."""
    if decision:
        return _REVIEWED[decision].copy()
    badge = BADGES[verdict].copy()
    if provenance is None:
        return badge
    if verdict == "declared" and provenance["signature"] == "trusted":
        signer = provenance["signer"] or "a trusted signer"
        badge["text"] = f"Labelled AI by {signer}"
        badge["explanation"] = f"The file carries a verified statement from {signer} that AI made it."
    elif provenance["claim"] == "edited" and provenance["signature"] != "tampered":
        badge["explanation"] += " The file itself says that AI was used on it."
    return badge
