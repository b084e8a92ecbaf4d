"""Who did what."""

from flask import render_template, request
from sqlalchemy import select

from chromatell_server.dashboard.access import pages
from chromatell_server.dashboard.paging import newest_first
from chromatell_server.forms import printable
from chromatell_server.services import services
from chromatell_store.tables import Event, Image

blueprint = pages("audit_log", admins_only=True)


@blueprint.get("/audit")
def page() -> str:
    asked = {name: printable(request.args.get(name, "")).lower() for name in ("actor", "action")}
    wanted = {name: value for name, value in asked.items() if value}
    query = select(Event, Image.sha256).filter_by(**wanted).outerjoin(Image, Image.id == Event.image_id)
    with services().database() as session:
        rows, before = newest_first(session, query, Event.id)
    return render_template("audit_log.html", rows=rows, before=before, wanted=wanted)
