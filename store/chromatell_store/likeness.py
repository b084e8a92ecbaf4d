"""Find near-duplicates by their 64-bit perceptual hashes, without reading every one.

A hash is stored in three indexed parts. If two hashes differ in 6 bits at most, then their first parts differ
in 2 at most, or one of the others in 1 at most. So it is enough to look those few values up.
"""

from collections.abc import Sequence
from itertools import combinations

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session

from chromatell_store.tables import Image

MAX_DISTANCE = 6
_MOST_CANDIDATES = 2000
# Each part's column, shift, width and radius.
_PARTS = ((Image.phash_a, 43, 21, 2), (Image.phash_b, 22, 21, 1), (Image.phash_c, 0, 22, 1))
_FLIPS = [
    [sum(1 << bit for bit in bits) for n in range(radius + 1) for bits in combinations(range(width), n)]
    for _, _, width, radius in _PARTS
]


def split(phash: int) -> list[int]:
    return [phash >> shift & (1 << width) - 1 for _, shift, width, _ in _PARTS]


def phash_of(image: Image) -> int | None:
    return None if image.phash_a is None else _joined((image.phash_a, image.phash_b, image.phash_c))


def ids_near(session: Session, phash: int, *conditions: ColumnElement[bool]) -> list[int]:
    """Give the images that look like this, the closest first."""
    columns = [column for column, *_ in _PARTS]
    close_parts = (
        column.in_([part ^ flip for flip in flips])
        for column, part, flips in zip(columns, split(phash), _FLIPS, strict=True)
    )
    query = select(Image.id, *columns).where(or_(*close_parts), *conditions)
    candidates = session.execute(query.limit(_MOST_CANDIDATES))
    distances = sorted(((_joined(parts) ^ phash).bit_count(), image_id) for image_id, *parts in candidates)
    return [image_id for distance, image_id in distances if distance <= MAX_DISTANCE]


def near_duplicates(session: Session, image: Image) -> list[Image]:
    """Give the other images that look like this one, the closest first."""
    phash = phash_of(image)
    ids = [] if phash is None else [other for other in ids_near(session, phash) if other != image.id]
    if not ids:
        return []
    found = {other.id: other for other in session.scalars(select(Image).where(Image.id.in_(ids)))}
    return [found[other] for other in ids if other in found]


def _joined(parts: Sequence[int | None]) -> int:
    return sum((part or 0) << shift for part, (_, shift, _, _) in zip(parts, _PARTS, strict=True))
