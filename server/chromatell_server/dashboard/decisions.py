"""Confirm, overturn, skip and undo: of one image or many, from a form or from the queue's script."""

from dataclasses import dataclass
from typing import Annotated

from flask import abort, flash, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from pydantic import BaseModel, Field, StringConstraints
from sqlalchemy import select
from sqlalchemy.orm import Session

from chromatell_server.dashboard.access import pages
from chromatell_server.dashboard.wording import capped
from chromatell_server.errors import wants_json
from chromatell_server.forms import Note, filled
from chromatell_server.services import services
from chromatell_store import outbox, queue, reviews
from chromatell_store.database import writing
from chromatell_store.reviews import Action
from chromatell_store.tables import Image, State

MOST_AT_ONCE = 300
_NEWS: dict[Action, outbox.News] = {"confirm": "confirmed", "overturn": "overturned", "undo": "undone"}
_DONE: dict[Action, str] = {
    "confirm": "Confirmed as AI.",
    "overturn": "Overturned: not AI.",
    "skip": "Skipped.",
    "undo": "Undone.",
}
blueprint = pages("decisions")


class Decisions(BaseModel):
    action: Action
    note: Note = ""
    # Each is a hash and the revision that the reviewer was looking at.
    images: list[Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}:[0-9]{1,10}$")]] = Field(
        min_length=1, max_length=MOST_AT_ONCE
    )


@dataclass(frozen=True)
class Outcome:
    sha256: str
    revision: int
    state: State | None
    problem: str | None


@blueprint.post("/decisions")
def decide() -> ResponseReturnValue:
    form = Decisions.model_validate(filled(request.form) | {"images": request.form.getlist("image")})
    with writing(services().database) as session:
        outcomes, doubted = _apply(session, form)
    problems = [outcome.problem for outcome in outcomes if outcome.problem]
    if wants_json():
        return jsonify(images=outcomes, doubted=doubted, sizes=_sizes())
    if len(outcomes) == 1 and outcomes[0].state is None:
        abort(404, problems[0])
    flash(problems[0] if problems else _DONE[form.action], "problem" if problems else "message")
    if problems and form.note:
        flash(f"Your note was not saved: {form.note}", "problem")
    return redirect(request.referrer if _is_ours(request.referrer) else url_for("queue.page"), 303)


def _apply(session: Session, form: Decisions) -> tuple[list[Outcome], list[str]]:
    """Also give the near-duplicates that went to the head of the queue."""
    seen = dict(image.split(":") for image in form.images)
    found = {image.sha256: image for image in session.scalars(select(Image).where(Image.sha256.in_(seen)))}
    problems = {sha256: _obstacle(found.get(sha256), form.action, int(seen[sha256])) for sha256 in seen}
    free = [found[sha256] for sha256, problem in problems.items() if problem is None]
    were_decided = {image for image in free if image.decision}
    doubted = reviews.act(session, free, form.action, current_user.name, form.note)
    for image in free:
        if image.decision or image in were_decided:
            outbox.announce(
                session, services().settings, _NEWS[form.action], image, current_user.name, form.note
            )
    outcomes = [
        Outcome(sha256, found[sha256].revision, found[sha256].state, problem)
        if sha256 in found
        else Outcome(sha256, 0, None, problem)
        for sha256, problem in problems.items()
    ]
    return outcomes, doubted


def _obstacle(image: Image | None, action: Action, revision: int) -> str | None:
    if image is None:
        return "This image has been deleted."
    if image.revision != revision:
        done = "skipped" if image.skipped else image.state
        change = f"{image.reviewer} has {done} this" if image.reviewer else "A decision on this was undone"
        return f"{change} since you loaded it, so nothing was changed."
    if action == "undo" and not image.revision:
        return "There is nothing to undo."
    if action == "skip" and image.decision:
        return "This is already decided, so it cannot be skipped."
    return None


def _sizes() -> dict[str, str]:
    with services().database() as session:
        return {tab: capped(size, queue.MOST_COUNTED) for tab, size in queue.sizes(session).items()}


def _is_ours(url: str | None) -> bool:
    return bool(url and url.startswith(url_for("queue.page", _external=True)))
