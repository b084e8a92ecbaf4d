"""Counts by the hour, for the overview. They name no image and no person."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import datetime, timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from chromatell_store.tables import Tally, now

KEPT = timedelta(days=90)


def hour_of(moment: datetime) -> datetime:
    return moment.replace(minute=0, second=0, microsecond=0)


def add(session: Session, amounts: Mapping[str, int], moment: datetime) -> None:
    for name, amount in amounts.items():
        tally = session.get(Tally, (hour_of(moment), name)) or Tally(
            hour=hour_of(moment), name=name, amount=0
        )
        tally.amount += amount
        session.add(tally)
    session.flush()


def by_period(session: Session, start: datetime, step: timedelta) -> dict[datetime, Counter[str]]:
    """Give the counts of each period from `start` until now."""
    found: dict[int, Counter[str]] = defaultdict(Counter)
    rows = session.connection().execute(
        select(Tally.hour, Tally.name, Tally.amount).where(Tally.hour >= start)
    )
    for hour, name, amount in rows:
        found[(hour - start) // step][name] += amount
    return {start + number * step: found[number] for number in range((now() - start) // step + 1)}


def drop_old(session: Session) -> None:
    session.execute(delete(Tally).where(Tally.hour < now() - KEPT))
