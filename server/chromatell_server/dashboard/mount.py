"""Put every page into the application."""

from flask import Flask, request
from flask_login import current_user

from chromatell_server.dashboard import (
    audit_log,
    by_hand,
    decisions,
    exports,
    image,
    keys,
    overview,
    people,
    queue,
    sign_in,
)
from chromatell_server.dashboard.access import login_manager
from chromatell_server.dashboard.wording import register_wording
from chromatell_server.forms import MOST_FILES, allow_files
from chromatell_server.welcome import welcome

_PAGES = (audit_log, by_hand, decisions, exports, image, keys, overview, people, queue, sign_in)
_FILES_TAKEN = {"by_hand.page": MOST_FILES, "queue.search": 1}


def mount_pages(app: Flask) -> None:
    """Call this before `CSRFProtect`, whose check reads a form under the limit that is in force by then."""
    for blueprint in (welcome, *(page.blueprint for page in _PAGES)):
        app.register_blueprint(blueprint)
    login_manager.init_app(app)
    register_wording(app)
    app.before_request(_allow_reviewers_files)


def _allow_reviewers_files() -> None:
    if request.endpoint in _FILES_TAKEN and current_user.is_authenticated:
        allow_files(_FILES_TAKEN[request.endpoint])
