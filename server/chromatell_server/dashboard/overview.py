"""How much is checked, flagged and overturned, and how the service is doing."""

from collections import Counter
from collections.abc import Collection
from datetime import timedelta
from typing import Literal

from flask import render_template, request
from pydantic import BaseModel
from sqlalchemy import func, select

from chromatell_server.dashboard.access import pages
from chromatell_server.forms import filled
from chromatell_server.services import services
from chromatell_store import queue, tallies
from chromatell_store.checks import queues
from chromatell_store.tables import Delivery, now

_MOST_COUNTED = 5000
blueprint = pages("overview")


class Span(BaseModel):
    days: Literal["1", "7", "30"] = "7"


@blueprint.get("/overview")
def page() -> str:
    days = int(Span.model_validate(filled(request.args)).days)
    step = {1: timedelta(hours=1), 7: timedelta(hours=6), 30: timedelta(days=1)}[days]
    midnight = tallies.hour_of(now()).replace(hour=0)
    start = midnight + ((now() - midnight) // step + 1) * step - timedelta(days)
    with services().database() as session:
        periods = tallies.by_period(session, start, step)
        failing = select(Delivery.problem).where(Delivery.problem.is_not(None)).order_by(Delivery.id).limit(1)
        owed = select(Delivery.id).limit(_MOST_COUNTED).subquery()
        from_records = {
            "sizes": queue.sizes(session, _MOST_COUNTED),
            "waiting_since": queue.waiting_since(session),
            "webhook_owed": session.scalar(select(func.count()).select_from(owed)),
            "webhook_problem": session.scalar(failing),
        }
    total: Counter[str] = sum(periods.values(), Counter())
    failures = [(name.partition(":")[2], n) for name, n in total.most_common() if name.startswith("failed:")]
    return render_template(
        "overview.html",
        days=days,
        labels=[f"{start:%b %d}" if days == 30 else f"{start:%b %d, %H:%M}" for start in periods],
        columns=_columns(periods.values()),
        total=total,
        failures=failures,
        depths={name: jobs.count for name, jobs in queues(services().redis).items()},
        workers=services().checks.schedule.workers(),
        most_counted=_MOST_COUNTED,
        **from_records,
    )


def _columns(periods: Collection[Counter[str]]) -> dict[str, list[int]]:
    tallied = {"Checks": "asked", "Flags": "flagged", "Confirmed": "confirm", "Overturned": "overturn"}
    columns = {title: [counts[name] for counts in periods] for title, name in tallied.items()}
    return columns | {"Wait in ms": [counts["waited_ms"] // max(1, counts["jobs"]) for counts in periods]}
