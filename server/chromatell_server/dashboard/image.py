"""One image's page, its pictures, and its deletion."""

from flask import Response, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from chromatell_server.dashboard.access import audit, pages, require_admin
from chromatell_server.dashboard.charts import score_chart
from chromatell_server.services import services
from chromatell_store import images, likeness, outbox
from chromatell_store.cache import Cache
from chromatell_store.database import drop_deleted_bytes, writing
from chromatell_store.tables import Event, Image, Picture, Place, Report, Yardstick

_MOST_LISTED = 50
_PATH = "/images/<string(length=64):sha256>"
blueprint = pages("image")


@blueprint.get(_PATH)
def page(sha256: str) -> str:
    with services().database() as session:
        image = _find(session, sha256)
        yardstick = session.get(Yardstick, image.yardstick) if image.yardstick else None
        places = select(Place).where(Place.image_id == image.id).order_by(Place.seen.desc(), Place.url)
        reports = select(Report).where(Report.image_id == image.id)
        history = select(Event).where(Event.image_id == image.id).order_by(Event.id.desc())
        return render_template(
            "image.html",
            image=image,
            chart=score_chart(image.score, yardstick.band) if yardstick and image.score is not None else None,
            places=session.scalars(places).all(),
            reports=session.scalars(reports.order_by(Report.time.desc()).limit(_MOST_LISTED)).all(),
            report_count=session.scalar(select(func.count()).select_from(reports.subquery())),
            history=session.scalars(history.limit(_MOST_LISTED)).all(),
            near_duplicates=likeness.near_duplicates(session, image),
        )


@blueprint.get(f"{_PATH}/<any(preview, thumbnail, crop, bands, rg, rb, gb):kind>")
def picture(sha256: str, kind: str) -> Response:
    with services().database() as session:
        found = session.get(Picture, (_find(session, sha256).id, kind))
    if found is None:
        abort(404, "No such picture is kept of this image.")
    return Response(
        found.data, mimetype=f"image/{found.format}", headers={"Cache-Control": "private, max-age=3600"}
    )


@blueprint.post(f"{_PATH}/delete")
def delete(sha256: str) -> ResponseReturnValue:
    require_admin()
    with writing(services().database) as session:
        image = _find(session, sha256)
        outbox.announce(session, services().settings, "deleted", image, current_user.name)
        images.erase(session, [image])
        audit(session, "delete")
    drop_deleted_bytes(services().database)
    Cache(services().redis).forget(image.sha256)
    flash("The image is deleted, with its pictures, addresses, reports, notes and decision.")
    return redirect(url_for("queue.page"), 303)


def _find(session: Session, sha256: str) -> Image:
    image = images.find(session, sha256.lower()) if sha256.isalnum() else None
    return image or abort(
        404, "No image with this hash is on record. Only flagged and reported ones are kept."
    )
