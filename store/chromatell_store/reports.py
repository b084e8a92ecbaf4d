"""Users' reports that a verdict is wrong."""

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from chromatell_store.listings import relist
from chromatell_store.tables import Image, Report, now

MAX_NOTE = 1000


def add(session: Session, image: Image, reporter: str, name: str, note: str) -> None:
    """Each reporter has one report on an image. A repeat may replace its note, but raises no new alarm."""
    if earlier := session.get(Report, (image.id, reporter)):
        earlier.note = note or earlier.note
        return
    session.add(Report(image_id=image.id, reporter=reporter, name=name, note=note))
    image.reported, image.last_seen = True, now()
    relist(session, image)


def any_unanswered(session: Session, image: Image) -> bool:
    since = [Report.time > image.decided] if image.decided else []
    return bool(session.scalar(select(exists().where(Report.image_id == image.id, *since))))
