"""Reviewers' decisions: making them, taking them back, and telling them to extensions."""

from collections.abc import Collection
from typing import Literal

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session
from typing_extensions import TypedDict

from chromatell_store import reports, tallies
from chromatell_store.images import latest_overturn
from chromatell_store.likeness import near_duplicates
from chromatell_store.listings import relist
from chromatell_store.tables import Decision, Event, Image, iso

Action = Literal["confirm", "overturn", "skip", "undo"]
_DECISIONS: dict[str, Decision] = {"confirm": "ai", "overturn": "not_ai"}
_DECISIONS_OF = select(Image.sha256, Image.decision, Image.decided).where(
    Image.sha256.in_(bindparam("hashes", expanding=True))
)


class Review(TypedDict):
    decision: Decision
    time: str


def review_of(image: Image) -> Review | None:
    return (
        Review(decision=image.decision, time=iso(image.decided)) if image.decision and image.decided else None
    )


def reviews_of(session: Session, hashes: Collection[str]) -> dict[str, Review | None]:
    """Give an entry for each image that has a record. It is read from SQL, so no cache can be behind."""
    rows = session.connection().execute(_DECISIONS_OF, {"hashes": list(hashes)}) if hashes else ()
    return {
        sha256: Review(decision=decision, time=iso(decided)) if decision and decided else None
        for sha256, decision, decided in rows
    }


def act(session: Session, image: Image, action: Action, reviewer: str, note: str) -> list[str]:
    """Give the hashes of the images that this made urgent.

    The caller has checked, in the same `writing` transaction, that the reviewer saw this revision.
    """
    before = session.get(Event, image.revision)
    event = Event(
        actor=reviewer,
        action=action,
        detail=note,
        image_id=image.id,
        replaces=image.revision,
        was_flagged=image.is_flagged,
    )
    session.add(event)
    session.flush()
    after = session.get(Event, before.replaces) if action == "undo" and before else event
    _take_state_from(session, image, after)
    for change, step in ((before, -1), (after, 1)):
        if change and change.was_flagged and change.action in _DECISIONS:
            tallies.add(session, {change.action: step}, change.time)
    concerns_copies = any(change and change.action == "overturn" for change in (before, after))
    return _spread_doubt(session, image) if concerns_copies else []


def _take_state_from(session: Session, image: Image, event: Event | None) -> None:
    image.revision = event.id if event else 0
    image.reviewer = event.actor if event else None
    image.decision = _DECISIONS.get(event.action) if event else None
    image.decided = event.time if event and image.decision else None
    image.skipped = bool(event and event.action == "skip")
    image.reported = reports.any_unanswered(session, image)
    relist(session, image)


def _spread_doubt(session: Session, image: Image) -> list[str]:
    """Move an overturned image's near-duplicates to the head of the queue, or back. Their verdicts stay."""
    others = near_duplicates(session, image)
    for other in others:
        was_urgent = other.is_urgent
        if image.decision == "not_ai":
            other.doubted_by = max(other.doubted_by, image.revision)
        elif other.doubted_by:
            other.doubted_by = latest_overturn(near_duplicates(session, other))
        if other.is_urgent != was_urgent:
            relist(session, other)
    return [other.sha256 for other in others if other.is_urgent and other.doubted_by == image.revision]
