"""The pages of flagged images."""

import math

from flask import Response, abort, render_template, request
from sqlalchemy import func, select

from chromatell_server.badges import badge_for
from chromatell_server.dashboard.access import pages as make_pages
from chromatell_server.services import services
from chromatell_store import images as records
from chromatell_store.tables import Image, Picture

PAGE_SIZE = 48
blueprint = make_pages("queue")
blueprint.add_app_template_global(badge_for)


@blueprint.get("", strict_slashes=False)
def page() -> str:
    with services().database() as session:
        total = session.scalars(select(func.count(Image.id))).one()
        pages = max(1, math.ceil(total / PAGE_SIZE))
        page = min(max(1, request.args.get("page", 1, type=int)), pages)
        images = session.scalars(
            select(Image).order_by(Image.last_seen.desc()).limit(PAGE_SIZE).offset((page - 1) * PAGE_SIZE)
        ).all()
    return render_template("flagged.html", images=images, total=total, page=page, pages=pages)


@blueprint.get("/images/<string(length=64):sha256>")
def image(sha256: str) -> str:
    with services().database() as session:
        record = records.find(session, sha256) or abort(404, "No flagged image has this hash.")
        return render_template("image.html", image=record)


@blueprint.get("/images/<string(length=64):sha256>/preview")
def preview(sha256: str) -> Response:
    with services().database() as session:
        record = records.find(session, sha256)
        picture = (record and session.get(Picture, (record.id, "preview"))) or abort(
            404, "No preview is kept of this image."
        )
    return Response(
        picture.data, mimetype=f"image/{picture.format}", headers={"Cache-Control": "private, max-age=3600"}
    )
