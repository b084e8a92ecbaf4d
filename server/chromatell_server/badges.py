"""How each verdict is worded for people. Nothing is ever called real."""

from typing import Literal

from typing_extensions import TypedDict

from chromatell.report import Verdict


class Badge(TypedDict):
    text: str
    tone: Literal["alert", "neutral", "quiet"]
    explanation: str


BADGES: dict[Verdict, Badge] = {
    "declared": Badge(
        text="Labelled AI", tone="alert", explanation="The file's own metadata says that AI made it."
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
