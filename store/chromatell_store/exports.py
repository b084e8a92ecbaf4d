"""Read any number of records in steps, so that an export's memory stays flat."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sqlalchemy import select

from chromatell_store.database import Database
from chromatell_store.filters import Filter
from chromatell_store.queue import every_match
from chromatell_store.tables import Event, Image, Listing, Picture, Place, iso

FIELDS = (
    *("sha256", "verdict", "score", "model", "state", "decision", "decided", "reviewer", "note"),
    *("reported", "seen", "first_seen", "last_seen", "group", "urls"),
)
_STEP = 500


def records(database: Database, wanted: Filter) -> Iterator[list[dict[str, Any]]]:
    """One query lists each tab, so an image whose rank changes meanwhile is neither missed nor repeated."""
    with database() as session:
        for query in every_match(session, wanted):
            for ids in session.scalars(query.execution_options(yield_per=_STEP)).partitions():
                urls = defaultdict(list)
                for image_id, url in session.execute(
                    select(Place.image_id, Place.url).where(Place.image_id.in_(ids))
                ):
                    urls[image_id].append(url)
                noted = select(Image, Event.detail).outerjoin(Event, Event.id == Image.revision)
                found = {
                    image.id: _record(image, note, urls[image.id])
                    for image, note in session.execute(noted.where(Image.id.in_(ids)))
                }
                yield [found[image_id] for image_id in ids if image_id in found]


def reviewed_previews(database: Database) -> Iterator[tuple[Image, Picture]]:
    with database() as session:
        for state in ("confirmed", "overturned"):
            [listed] = every_match(session, Filter(state=state))
            query = (
                listed.with_only_columns(Image, Picture)
                .join_from(Listing, Image, Image.id == Listing.image_id)
                .join(Picture, (Picture.image_id == Image.id) & (Picture.kind == "preview"))
            )
            yield from session.execute(query.execution_options(yield_per=16))


def _record(image: Image, note: str | None, urls: list[str]) -> dict[str, Any]:
    values = (
        *(image.sha256, image.verdict, image.score, image.model, image.state, image.decision),
        *(image.decided and iso(image.decided), image.reviewer, note or None, image.reported),
        *(image.times_seen, iso(image.first_seen), iso(image.last_seen), image.group_id, urls),
    )
    return dict(zip(FIELDS, values, strict=True))
