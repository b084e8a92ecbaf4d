"""An overturn casts doubt on its near-duplicates' flags. Their verdicts stay: an edit is another image."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

from sqlalchemy import select
from sqlalchemy.orm import Session

from chromatell_store.likeness import ids_near, phash_of
from chromatell_store.listings import relist
from chromatell_store.tables import Image


def latest_overturn(session: Session, image: Image) -> int:
    """Give the event that last overturned one of its near-duplicates, or 0."""
    phash = phash_of(image)
    ids = [] if phash is None else ids_near(session, phash, Image.decision == "not_ai", Image.id != image.id)
    return max(session.scalars(select(Image.revision).where(Image.id.in_(ids))), default=0) if ids else 0


def spread_doubt(session: Session, overturned: Sequence[Image], withdrawn: Mapping[int, Image]) -> list[str]:
    """Move near-duplicates to the head of the queue, or back, and give the hashes of those now at the head.

    `withdrawn` holds the overturns that no longer stand, by their event. A bulk decision is spread at once,
    since one image at a time would take the square of a group's size.
    """
    near = cache(partial(ids_near, session))

    def neighbours(image: Image) -> set[int]:
        phash = phash_of(image)
        return set() if phash is None else set(near(phash)) - {image.id}

    in_order = sorted(overturned, key=lambda image: image.revision)
    fresh = {other: image.revision for image in in_order for other in neighbours(image)}
    concerned = set(fresh).union(*map(neighbours, withdrawn.values()))
    others = session.scalars(select(Image).where(Image.id.in_(concerned))).all() if concerned else []
    doubts = [
        latest_overturn(session, other)
        if other.doubted_by in withdrawn
        else max(other.doubted_by, fresh.get(other.id, 0))
        for other in others
    ]
    for other, doubted_by in zip(others, doubts, strict=True):
        was_urgent, other.doubted_by = other.is_urgent, doubted_by
        if other.is_urgent != was_urgent:
            relist(session, other)
    return [other.sha256 for other in others if other.is_urgent and other.id in fresh]
