"""The first page: get the extension, and pair it."""

import io
import zipfile
from functools import cache
from pathlib import Path

from flask import Blueprint, Response, render_template, send_file, url_for
from flask_login import login_required

from chromatell_server.services import services
from chromatell_store import keys

welcome = Blueprint("welcome", __name__)

# The wheel carries the extension inside this package; a checkout has it at the top.
_PACKAGED = Path(__file__).with_name("extension")
EXTENSION = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "extension"


@welcome.get("/")
def first_page() -> str:
    return render_template("welcome.html")


@welcome.post("/")
@login_required  # type: ignore[untyped-decorator]
def make_invitation() -> str:
    with services().database.begin() as session:
        token = keys.create_invitation(session)
    # A fragment is never sent to a server, so the token stays out of logs.
    link = url_for("welcome.invited", _external=True, _anchor=token)
    return render_template("welcome.html", invitation=link, hours=keys.INVITATION_HOURS)


@welcome.get("/invite")
def invited() -> str:
    return render_template("welcome.html", invited=True)


@welcome.get("/extension.zip")
def extension() -> Response:
    return send_file(
        io.BytesIO(_extension_zip()), as_attachment=True, download_name="chromatell-extension.zip"
    )


@cache
def _extension_zip() -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(EXTENSION.rglob("*")):
            archive.write(path, path.relative_to(EXTENSION))
    return file.getvalue()
