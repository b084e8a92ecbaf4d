"""The review queue, and the searches that lead into it."""

import re
from dataclasses import dataclass

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select
from sqlalchemy.orm import Session

from chromatell_server.dashboard.access import pages
from chromatell_server.forms import filled, read_file
from chromatell_server.services import services
from chromatell_store import queue
from chromatell_store.filters import Filter
from chromatell_store.queue import Group, Position
from chromatell_store.tables import Image

COPIES_SHOWN = 4
blueprint = pages("queue")


@dataclass(frozen=True)
class Card:
    image: Image
    copies: list[Image]  # the first few
    size: int
    seen: int


def asked_filter() -> Filter:
    return Filter.model_validate(filled(request.args))


@blueprint.get("", strict_slashes=False)
def page() -> ResponseReturnValue:
    wanted, after = asked_filter(), _position(request.args.get("after"))
    if "" in request.args.values() or request.args.get("q", "") != wanted.q:
        # An address to share: without a form's empty fields, or the signature of a pasted URL.
        return redirect(url_for("queue.page", **wanted.as_query()))
    with services().database() as session:
        found = queue.read_page(session, wanted, after)
        cards = _cards(session, found.groups, wanted.is_search)
        sizes = queue.sizes(session)
    return render_template(
        "queue.html",
        wanted=wanted,
        cards=cards,
        sizes=sizes,
        most_counted=queue.MOST_COUNTED,
        is_first=after is None,
        is_cut_short=found.is_cut_short,
        after=found.next and "{}.{}".format(*found.next),
    )


@blueprint.post("/search")
def search() -> ResponseReturnValue:
    """A POST, so that a signed URL reaches no log and no browser history."""
    if file := request.files.get("image"):
        wanted = Filter(like=f"{services().errands.fingerprint(read_file(file)):016x}")
    else:
        wanted = Filter(q=request.form.get("q", "").strip())
    return redirect(url_for("queue.page", **wanted.as_query()), 303)


def _position(text: str | None) -> Position | None:
    if not text:
        return None
    parts = re.fullmatch(r"([0-9]{1,18})\.([0-9]{1,9})", text) or abort(
        400, "That is not a page of the queue."
    )
    return Position(int(parts[1]), int(parts[2]))


def _cards(session: Session, groups: list[Group], is_search: bool) -> list[Card]:
    query = select(Image).where(Image.id.in_([image_id for group in groups for image_id in group.image_ids]))
    images = {image.id: image for image in session.scalars(query)} if groups else {}
    cards = []
    for group in groups:
        members = [images[image_id] for image_id in group.image_ids if image_id in images]
        members.sort(key=lambda image: (not image.has_preview, not image.reported, -image.seen, image.id))
        if members:
            first, *copies = members
            seen = first.times_seen if is_search else max(group.seen, len(members))
            cards.append(Card(first, copies[:COPIES_SHOWN], len(members), seen))
    return cards
