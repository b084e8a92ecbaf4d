"""The first page: get the extension, and pair it."""

import io
import zipfile
from functools import cache
from pathlib import Path

from flask import Blueprint, Response, render_template, send_file
from flask_login import login_required

from chromatell_server.dashboard.access import require_admin
from chromatell_server.dashboard.keys import make_invitation

welcome = Blueprint("welcome", __name__)

# The wheel carries the extension inside this package; a checkout has it at the top.
_PACKAGED = Path(__file__).with_name("extension")
EXTENSION = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "extension"


@welcome.get("/")
def first_page() -> str:
    return render_template("welcome.html")


@welcome.post("/")
@login_required  # type: ignore[untyped-decorator]
def invite() -> str:
    require_admin()
    return render_template("welcome.html", invitation=make_invitation())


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
