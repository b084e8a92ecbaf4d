"""Keep the queue's listings true to the images. Call these after any change, in the same transaction."""

from collections.abc import Iterable

from sqlalchemy import case, delete, func, insert, select, update
from sqlalchemy.orm import Session

from chromatell_store.tables import Image, Listing, Place
from chromatell_store.urls import host_of

ANY_HOST = ""
MAX_GROUP = 200  # Each sighting re-ranks a whole group, so further copies start another.
# A rank is how often the image's group was seen, plus this if the image is urgent.
URGENT = 1 << 50


def relist(session: Session, image: Image) -> None:
    session.flush()
    urls = session.scalars(select(Place.url).where(Place.image_id == image.id))
    hosts = {ANY_HOST, *map(host_of, urls)}
    tabs = [image.state, "reported"] if image.reported else [image.state]
    shared = {
        "image_id": image.id,
        "rank": _sightings_of(session, image.group_id) + URGENT * image.is_urgent,
        "group_id": image.group_id,
        "verdict": image.verdict,
        "score": image.score,
        "first_seen": image.first_seen,
    }
    session.execute(delete(Listing).where(Listing.image_id == image.id))
    session.execute(insert(Listing), [{"host": host, "tab": tab, **shared} for host in hosts for tab in tabs])


def rerank(session: Session, group_ids: Iterable[int]) -> None:
    session.flush()
    for group_id in set(group_ids):
        seen = _sightings_of(session, group_id)
        members = select(Image.id).where(Image.group_id == group_id)
        rank = case((Listing.rank >= URGENT, URGENT + seen), else_=seen)
        session.execute(
            update(Listing).where(Listing.image_id.in_(members)).values(rank=rank),
            execution_options={"synchronize_session": False},
        )


def _sightings_of(session: Session, group_id: int) -> int:
    return int(session.scalar(select(func.sum(Image.seen)).where(Image.group_id == group_id)) or 0)
