"""Read one page of the review queue, at a cost that does not grow with the number of records.

Walking down the ranks finds a page quickly when many images match the filter. Reading all that match on
score, or on date, is quick when few do. No statistic tells which holds, so each way is tried on a small
budget of index entries, which grows until one of them suffices.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple, get_args

from sqlalchemy import Select, func, literal_column, select, tuple_, union_all
from sqlalchemy.orm import Session

from chromatell.report import Verdict
from chromatell_store.filters import Conditions, Filter
from chromatell_store.listings import ANY_HOST, MAX_GROUP, URGENT
from chromatell_store.tables import Listing, State

PAGE_SIZE = 48  # groups
MOST_FOUND = 200
MOST_COUNTED = 1000
FIRST_BUDGET = 4000
_ROWS = MAX_GROUP + PAGE_SIZE  # so that they hold one whole group at least


class Position(NamedTuple):
    rank: int
    group_id: int


@dataclass(frozen=True)
class Group:
    position: Position
    image_ids: list[int]

    @property
    def seen(self) -> int:
        return self.position.rank % URGENT


@dataclass(frozen=True)
class Page:
    groups: list[Group]
    next: Position | None = None
    is_cut_short: bool = False  # A search found more than it shows.


_Row = tuple[Position, int]


def read_page(session: Session, wanted: Filter, after: Position | None = None) -> Page:
    if wanted.is_search:
        return _search(session, wanted)
    by_tab = [_head_of(session, wanted, tab, after) for tab in wanted.tabs]
    # Where a tab's rows were cut off, the last group may lack members, and nothing is known of later ones.
    horizon = max((rows[-1][0] for rows, is_cut in by_tab if is_cut), default=None)
    whole = sorted(
        (row for rows, _ in by_tab for row in rows if not horizon or row[0] > horizon), reverse=True
    )
    groups = [
        Group(at, [image_id for _, image_id in rows]) for at, rows in groupby(whole, lambda row: row[0])
    ]
    shown = groups[:PAGE_SIZE]
    return Page(shown, shown[-1].position if horizon or groups[PAGE_SIZE:] else None)


def sizes(session: Session, most: int = MOST_COUNTED) -> dict[str, int]:
    """Count the images in each tab, but no further than `most`."""
    tabs = (*get_args(State), "reported")
    counts = [
        select(func.count()).select_from(
            select(Listing.tab).where(*_in(ANY_HOST, tab)).limit(most).subquery()
        )
        for tab in tabs
    ]
    return dict(zip(tabs, session.execute(select(*(c.scalar_subquery() for c in counts))).one(), strict=True))


def waiting_since(session: Session) -> datetime | None:
    return session.scalar(select(func.min(Listing.first_seen)).where(*_in(ANY_HOST, "waiting")))


def every_match(session: Session, wanted: Filter) -> Iterator[Select[int]]:
    """Give a query for the ids in each tab, in the queue's order and with no limit."""
    conditions = [*wanted.on_score(Listing), *wanted.on_date(Listing)]
    if wanted.is_search:
        conditions.append(
            Listing.image_id.in_(union_all(*(s.order_by(None) for s in wanted.searches(session))))
        )
    for tab in wanted.tabs:
        yield select(Listing.image_id).where(*_in(wanted.host, tab), *conditions).order_by(*_by_rank(Listing))


def _head_of(session: Session, wanted: Filter, tab: str, after: Position | None) -> tuple[list[_Row], bool]:
    """Give the first matches, and whether more may follow."""
    listed = select(Listing.__table__).where(*_in(wanted.host, tab))
    walk = listed.where(*_beyond(Listing, after)).order_by(*_by_rank(Listing))
    narrow_ways = []
    if on_score := wanted.on_score(Listing):
        # The index has the verdict before the score, so every verdict is named to reach the score.
        any_verdict = [] if wanted.verdict else [Listing.verdict.in_(get_args(Verdict))]
        narrow_ways.append(listed.where(*any_verdict, *on_score).order_by(Listing.verdict, Listing.score))
    if on_date := wanted.on_date(Listing):
        narrow_ways.append(listed.where(*on_date).order_by(Listing.first_seen))

    def matches(way: Select[Any], budget: int) -> list[_Row]:
        return _matches(session, way.limit(budget), wanted, after, _ROWS)

    def fits(way: Select[Any], budget: int) -> bool:
        return (
            session.scalar(
                way.with_only_columns(literal_column("1"), maintain_column_froms=True).offset(budget).limit(1)
            )
            is None
        )

    if not narrow_ways:
        rows = matches(walk, _ROWS)
        return rows, len(rows) == _ROWS
    budget = FIRST_BUDGET
    while True:
        rows = matches(walk, budget)
        if len(rows) == _ROWS or len({position for position, _ in rows}) > PAGE_SIZE:
            return rows, True
        for way in narrow_ways:
            if fits(way, budget):
                rows = matches(way, budget)
                return rows, len(rows) == _ROWS
        budget *= 4


def _search(session: Session, wanted: Filter) -> Page:
    """Found images are not grouped, so that each can be judged by itself."""
    ids = list(
        {
            found
            for search in wanted.searches(session)
            for found in session.scalars(search.limit(MOST_FOUND + 1))
        }
    )
    # Only the key is named inside, or a planner without statistics would read the whole tab.
    theirs = select(Listing.__table__).where(Listing.image_id.in_(ids)).limit(1 << 30).subquery().c
    rows = _matches(
        session,
        select(*theirs).where(theirs.host == wanted.host, theirs.tab.in_(wanted.tabs)),
        wanted,
        None,
        MOST_FOUND,
    )
    return Page([Group(position, [image_id]) for position, image_id in rows], None, len(ids) > MOST_FOUND)


def _matches(
    session: Session, way: Select[Any], wanted: Filter, after: Position | None, most: int
) -> list[_Row]:
    # A subquery with a limit is planned by itself, so the other conditions cannot change its index.
    read = way.subquery().c
    query = select(read.rank, read.group_id, read.image_id)
    query = query.where(*wanted.on_score(read), *wanted.on_date(read), *_beyond(read, after))
    rows = session.connection().execute(query.order_by(*_by_rank(read)).limit(most))
    return [(Position(rank, group_id), image_id) for rank, group_id, image_id in rows]


def _in(host: str, tab: str) -> Conditions:
    return [Listing.host == host, Listing.tab == tab]


def _beyond(listing: Any, after: Position | None) -> Conditions:
    return [tuple_(listing.rank, listing.group_id) < tuple(after)] if after else []


def _by_rank(listing: Any) -> list[Any]:
    return [listing.rank.desc(), listing.group_id.desc()]
