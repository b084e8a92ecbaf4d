"""Reviewers' decisions: making them, taking them back, and telling them to extensions."""

from collections.abc import Collection, Sequence
from typing import Literal

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session
from typing_extensions import TypedDict

from chromatell_store import reports, tallies
from chromatell_store.doubt import spread_doubt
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


def act(session: Session, chosen: Sequence[Image], action: Action, reviewer: str, note: str) -> list[str]:
    """Give the hashes of the images that this made urgent.

    The caller has checked, in the same `writing` transaction, that the reviewer saw these revisions.
    """
    withdrawn = {image.revision: image for image in chosen if image.decision == "not_ai"}
    for image in chosen:
        _step(session, image, action, reviewer, note)
    return spread_doubt(session, [image for image in chosen if image.decision == "not_ai"], withdrawn)


def _step(session: Session, image: Image, action: Action, reviewer: str, note: str) -> None:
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


def _take_state_from(session: Session, image: Image, event: Event | None) -> None:
    image.revision = event.id if event else 0
    image.reviewer = event.actor if event else None
    image.decision = _DECISIONS.get(event.action) if event else None
    image.decided = event.time if event and image.decision else None
    image.skipped = bool(event and event.action == "skip")
    image.reported = reports.any_unanswered(session, image)
    relist(session, image)
