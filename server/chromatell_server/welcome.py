"""The first page: get the extension, and pair it."""

import io

from flask import Blueprint, Response, render_template, send_file
from flask_login import login_required

from chromatell_server.dashboard.access import require_admin
from chromatell_server.dashboard.keys import make_invitation
from chromatell_server.packaging import Browser, extension_zip

welcome = Blueprint("welcome", __name__)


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


@welcome.get("/extension.zip", defaults={"browser": "chrome"})
@welcome.get("/extension-firefox.zip", defaults={"browser": "firefox"})
def extension(browser: Browser) -> Response:
    file = io.BytesIO(extension_zip(browser))
    return send_file(file, as_attachment=True, download_name=f"chromatell-{browser}.zip")
