"""The records of flagged and reported images: making them, counting their sightings, and erasing them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import delete, exists, func, select, update
from sqlalchemy.orm import Session

from chromatell.report import Judgement
from chromatell_store import likeness
from chromatell_store.doubt import latest_overturn
from chromatell_store.listings import MAX_GROUP, relist, rerank
from chromatell_store.tables import Event, Image, Picture, Place, Report, Study, Yardstick, now
from chromatell_store.urls import host_of, public_url

MAX_PLACES = 50  # Some hosts give each viewer another address for the same file.


@dataclass(frozen=True)
class Examination:
    """What a worker makes of a file. The last two are left out unless its pixels may be kept."""

    phash: int
    band: dict[str, Any]
    study: Study | None = None
    pictures: Sequence[Picture] = ()


def find(session: Session, sha256: str) -> Image | None:
    return session.scalar(select(Image).where(Image.sha256 == sha256))


def is_of_interest(session: Session, image: Image) -> bool:
    """Whether a person has a stake in the record, so that it stays if a later model drops the flag."""
    return bool(image.decision or session.scalar(select(exists().where(Report.image_id == image.id))))


def record(session: Session, judgement: Judgement, url: str | None, examination: Examination | None) -> Image:
    """Make or refresh a record. `url` must be one that a worker got these very bytes from."""
    image = find(session, judgement["sha256"]) or Image(sha256=judgement["sha256"])
    listed = (image.id, image.verdict, image.score, image.group_id)
    image.verdict, image.score, image.model = judgement["verdict"], judgement["score"], judgement["model"]
    image.evidence, image.provenance = judgement["evidence"], judgement["provenance"]
    image.last_seen = now()
    session.add(image)
    session.flush()
    if examination:
        _file(session, image, examination)
    is_new_place = url is not None and _add_place(session, image, public_url(url))
    if is_new_place or examination or listed != (image.id, image.verdict, image.score, image.group_id):
        relist(session, image)
    return image


def count_sightings(session: Session, sightings: Counter[tuple[str, str | None]]) -> None:
    """Add sightings, each a hash and the URL that it was asked for under, to the images that have records."""
    groups = []
    for (sha256, url), times in sightings.items():
        if image := find(session, sha256):
            image.seen += times
            image.last_seen = now()
            groups.append(image.group_id)
            if url and (place := session.get(Place, (image.id, public_url(url)))):
                place.seen += times
                place.last_seen = now()
    rerank(session, groups)


def erase(session: Session, images: Sequence[Image]) -> None:
    """The audit log keeps who acted and when, but neither on which image nor the note."""
    ids = [image.id for image in images]
    session.execute(update(Event).where(Event.image_id.in_(ids)).values(image_id=None, detail=""))
    session.execute(delete(Image).where(Image.id.in_(ids)))  # The other tables follow by cascade.
    rerank(session, (image.group_id for image in images))


def expired(session: Session, retention_days: int, limit: int) -> Sequence[Image]:
    stale = select(Image).where(Image.decision.is_(None), Image.last_seen < now() - timedelta(retention_days))
    return session.scalars(stale.order_by(Image.last_seen).limit(limit)).all()


def _file(session: Session, image: Image, examination: Examination) -> None:
    image.yardstick = f"{image.model} {examination.band['subject']} {examination.band['min_side']}"
    if session.get(Yardstick, image.yardstick) is None:
        session.add(Yardstick(name=image.yardstick, band=examination.band))
    if examination.study:
        image.study, image.has_preview = examination.study, True
        session.execute(delete(Picture).where(Picture.image_id == image.id))
        for picture in examination.pictures:
            picture.image_id = image.id
            session.add(picture)
    if image.phash_a is None:
        image.phash_a, image.phash_b, image.phash_c = likeness.split(examination.phash)
        others = likeness.near_duplicates(session, image)
        image.doubted_by = latest_overturn(session, image) if others else 0
        image.group_id = _group_with_room(session, others) or image.group_id or _new_group(session)
        if image.seen:
            rerank(session, [image.group_id])


def _group_with_room(session: Session, near_duplicates: list[Image]) -> int | None:
    for group_id in dict.fromkeys(image.group_id for image in near_duplicates):
        if session.scalars(select(func.count()).where(Image.group_id == group_id)).one() < MAX_GROUP:
            return group_id
    return None


def _new_group(session: Session) -> int:
    return (session.scalar(select(func.max(Image.group_id))) or 0) + 1


def _add_place(session: Session, image: Image, url: str) -> bool:
    known = session.scalars(select(Place.url).where(Place.image_id == image.id)).all()
    # A new host still gets in when one host has filled the list, so that the filter by host finds it.
    room = MAX_PLACES if host_of(url) in map(host_of, known) else 2 * MAX_PLACES
    if url in known or len(known) >= room:
        return False
    session.add(Place(image_id=image.id, url=url))
    image.host = image.host or host_of(url)
    return True
