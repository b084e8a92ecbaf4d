"""The pages of flagged images."""

import math

from flask import Blueprint, Response, abort, render_template, request
from flask_login import login_required

from chromatell_server.badges import badge_for
from chromatell_server.services import services
from chromatell_store import flagged
from chromatell_store.tables import FlaggedImage

PAGE_SIZE = 48
dashboard = Blueprint("dashboard", __name__, url_prefix="/admin")
dashboard.before_request(login_required(lambda: None))
dashboard.add_app_template_global(badge_for)


@dashboard.get("", strict_slashes=False)
def flagged_images() -> str:
    with services().database() as session:
        total = flagged.count(session)
        pages = max(1, math.ceil(total / PAGE_SIZE))
        page = min(max(1, request.args.get("page", 1, type=int)), pages)
        images = flagged.newest(session, PAGE_SIZE, (page - 1) * PAGE_SIZE)
    return render_template("flagged.html", images=images, total=total, page=page, pages=pages)


@dashboard.get("/images/<string(length=64):sha256>")
def image(sha256: str) -> str:
    with services().database() as session:
        record = session.get(FlaggedImage, sha256) or abort(404, "No flagged image has this hash.")
    return render_template("image.html", image=record)


@dashboard.get("/images/<string(length=64):sha256>/preview")
def preview(sha256: str) -> Response:
    with services().database() as session:
        record = session.get(FlaggedImage, sha256)
        data = (record and record.preview) or abort(404, "No preview is kept of this image.")
    return Response(data, mimetype="image/webp", headers={"Cache-Control": "private, max-age=3600"})
