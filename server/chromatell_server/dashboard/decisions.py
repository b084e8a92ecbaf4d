"""Confirm, overturn, skip and undo: of one image or many, from a form or from the queue's script."""

from dataclasses import dataclass
from typing import Annotated

from flask import abort, flash, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from pydantic import BaseModel, Field, StringConstraints
from sqlalchemy.orm import Session

from chromatell_server.dashboard.access import pages
from chromatell_server.dashboard.wording import capped
from chromatell_server.errors import wants_json
from chromatell_server.forms import Note, filled
from chromatell_server.services import services
from chromatell_store import images, outbox, queue, reviews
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
    doubted: list[str]  # the near-duplicates that went to the head of the queue


@blueprint.post("/decisions")
def decide() -> ResponseReturnValue:
    form = Decisions.model_validate(filled(request.form) | {"images": request.form.getlist("image")})
    with writing(services().database) as session:
        outcomes = [_decide_one(session, form, seen) for seen in dict.fromkeys(form.images)]
    problems = [outcome.problem for outcome in outcomes if outcome.problem]
    if wants_json():
        return jsonify(images=outcomes, sizes=_sizes())
    if len(outcomes) == 1 and outcomes[0].state is None:
        abort(404, problems[0])
    flash(problems[0] if problems else _DONE[form.action], "problem" if problems else "message")
    if problems and form.note:
        flash(f"Your note was not saved: {form.note}", "problem")
    return redirect(request.referrer if _is_ours(request.referrer) else url_for("queue.page"), 303)


def _decide_one(session: Session, form: Decisions, seen: str) -> Outcome:
    sha256, revision = seen.split(":")
    image = images.find(session, sha256)
    if image is None:
        return Outcome(sha256, 0, None, "This image has been deleted.", [])
    problem = _obstacle(image, form.action, int(revision))
    doubted: list[str] = []
    if problem is None:
        was_decided = image.decision
        doubted = reviews.act(session, image, form.action, current_user.name, form.note)
        if was_decided or image.decision:
            outbox.announce(
                session, services().settings, _NEWS[form.action], image, current_user.name, form.note
            )
    return Outcome(sha256, image.revision, image.state, problem, doubted)


def _obstacle(image: Image, action: Action, revision: int) -> str | None:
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
