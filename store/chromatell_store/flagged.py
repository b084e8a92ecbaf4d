"""The records of flagged images. Other images leave none."""

from collections.abc import Callable, Sequence
from urllib.parse import urlsplit

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from chromatell.report import FLAGGED, Judgement
from chromatell_store.tables import FlaggedImage, now


def record(session: Session, judgement: Judgement, url: str | None, preview: Callable[[], bytes]) -> None:
    """Note that an image was seen. An upload, which has no URL, is recorded without its pixels."""
    image = session.get(FlaggedImage, judgement["sha256"])
    if judgement["verdict"] not in FLAGGED:
        if image:  # An earlier model flagged it.
            session.delete(image)
        return
    image = image or FlaggedImage(sha256=judgement["sha256"])
    if url:
        if image.url is None:
            image.preview = preview()
        image.url = urlsplit(url)._replace(query="", fragment="").geturl()
    image.verdict = judgement["verdict"]
    image.score = judgement["score"]
    image.evidence = judgement["evidence"]
    image.model = judgement["model"]
    image.provenance = judgement["provenance"]
    image.last_seen = now()
    session.add(image)


def newest(session: Session, limit: int, offset: int) -> Sequence[FlaggedImage]:
    query = select(FlaggedImage).order_by(FlaggedImage.last_seen.desc(), FlaggedImage.sha256)
    return session.scalars(query.limit(limit).offset(offset)).all()


def count(session: Session) -> int:
    return session.scalars(select(func.count()).select_from(FlaggedImage)).one()
