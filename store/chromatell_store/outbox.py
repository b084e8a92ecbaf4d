"""The webhook calls that are owed. They wait in SQL, so that losing Redis loses none."""

import json
from collections.abc import Sequence
from datetime import timedelta
from typing import Literal
from uuid import uuid4

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session, aliased

from chromatell_store.cache import CHECK_DEADLINE
from chromatell_store.reviews import review_of
from chromatell_store.settings import Settings
from chromatell_store.tables import Delivery, Event, Image, Place, iso, now

News = Literal["flagged", "confirmed", "overturned", "undone", "deleted"]
PATIENCE = timedelta(days=3)
_LONGEST_PAUSE = 3600
_LEASE = timedelta(seconds=CHECK_DEADLINE)  # A job that is not done by then is lost, and is queued again.


def announce(
    session: Session, settings: Settings, news: News, image: Image, actor: str | None = None, note: str = ""
) -> None:
    if news == "deleted":  # Calls may be left from when there was a webhook.
        session.execute(delete(Delivery).where(Delivery.sha256 == image.sha256))
    if not settings.webhook_url or (news == "flagged" and settings.webhook_on != "flagged"):
        return
    body: dict[str, object] = {"id": uuid4().hex, "event": news, "time": iso(now())}
    body |= {"sha256": image.sha256, "by": actor}
    if news != "deleted":
        urls = select(Place.url).where(Place.image_id == image.id).order_by(Place.seen.desc())
        body |= {"review": review_of(image), "note": note, "urls": session.scalars(urls).all()}
        body |= {"verdict": image.verdict, "score": image.score, "model": image.model}
    session.add(Delivery(sha256=image.sha256, body=json.dumps(body)))


def due(session: Session, limit: int) -> Sequence[Delivery]:
    """An image's calls go out in order, so that an undo never overtakes what it undoes."""
    earlier = aliased(Delivery)
    is_first = ~exists().where(earlier.sha256 == Delivery.sha256, earlier.id < Delivery.id)
    return session.scalars(
        select(Delivery).where(Delivery.due <= now(), is_first).order_by(Delivery.due).limit(limit)
    ).all()


def lease(delivery: Delivery) -> None:
    delivery.due = now() + _LEASE


def settle(session: Session, delivery: Delivery, problem: str | None) -> None:
    """Close a call that was taken, or put a failed one off for twice as long as the last time."""
    if problem is None:
        session.delete(delivery)
    elif now() - delivery.created > PATIENCE:
        session.add(Event(actor="(server)", action="drop_webhook", detail=problem))
        session.delete(delivery)
    else:
        delivery.attempts += 1
        delivery.problem = problem
        delivery.due = now() + timedelta(seconds=min(2**delivery.attempts, _LONGEST_PAUSE))
