"""Put the Flask application together."""

import re
from functools import cache

from flask import Flask, Response
from flask_cors import CORS
from flask_wtf.csrf import CSRFProtect

from chromatell.files import model_version
from chromatell.trust import read_trust_anchors, version_with_anchors
from chromatell_server.api import api
from chromatell_server.dashboard.mount import mount_pages
from chromatell_server.errors import register_error_handlers
from chromatell_server.openapi import openapi_document
from chromatell_server.services import Services
from chromatell_store import accounts
from chromatell_store.cache import connect
from chromatell_store.checks import Checks
from chromatell_store.database import open_database
from chromatell_store.errands import Errands
from chromatell_store.ledger import Ledger
from chromatell_store.settings import Settings, load_settings
from chromatell_store.throttle import Throttle

_EXTENSION_ORIGINS = re.compile(r"(chrome|moz)-extension://[\w-]+$")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(settings: Settings | None = None) -> Flask:
    settings = settings or load_settings()
    redis = connect(settings.redis_url)
    database = open_database(settings.database)
    app = Flask(__name__)
    anchors = read_trust_anchors(settings.trust_anchors)
    checks = Checks(redis, version_with_anchors(model_version(settings.model.read_bytes()), anchors))
    app.extensions["chromatell"] = Services(
        settings, redis, database, checks, Errands(redis), Ledger(redis, database), Throttle(redis)
    )
    with database.begin() as session:
        app.secret_key = accounts.cookie_secret(session)
    app.config.update(
        MAX_CONTENT_LENGTH=1 << 20,  # holds 100 URLs of the greatest length
        SESSION_COOKIE_NAME="chromatell_session",
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,  # A dashboard stays open all day.
    )
    app.register_blueprint(api)
    app.add_url_rule("/openapi.json", "openapi", cache(lambda: openapi_document(app)))
    mount_pages(app)
    CSRFProtect(app).exempt(api)
    CORS(
        app,
        resources=["/v1/.*", "/pair"],
        origins=_EXTENSION_ORIGINS,
        expose_headers=["Retry-After"],
        max_age=7200,
    )
    register_error_handlers(app)
    app.after_request(_add_headers)
    return app


def _add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response
