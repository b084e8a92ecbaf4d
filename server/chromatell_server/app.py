"""Put the Flask application together."""

from functools import cache

from flask import Flask, Response, request
from flask_cors import CORS
from flask_wtf.csrf import CSRFProtect

from chromatell.files import model_version
from chromatell.trust import read_trust_anchors, version_with_anchors
from chromatell_server.api import api, require_key
from chromatell_server.dashboard.mount import mount_pages
from chromatell_server.errors import register_error_handlers
from chromatell_server.gate import EXTENSION_ORIGINS, install_gate
from chromatell_server.health import health
from chromatell_server.memo import Memos
from chromatell_server.openapi import openapi_document
from chromatell_server.services import Services, services
from chromatell_store import accounts
from chromatell_store.cache import connect
from chromatell_store.checks import Checks
from chromatell_store.database import open_database
from chromatell_store.errands import Errands
from chromatell_store.ledger import Ledger
from chromatell_store.meter import Meter
from chromatell_store.settings import Settings, load_settings
from chromatell_store.throttle import Throttle


def create_app(settings: Settings | None = None) -> Flask:
    settings = settings or load_settings()
    redis = connect(settings.redis_url)
    database = open_database(settings.database)
    app = Flask(__name__)
    anchors = read_trust_anchors(settings.trust_anchors)
    version = version_with_anchors(model_version(settings.model.read_bytes()), anchors)
    meter = Meter(redis)
    checks = Checks(redis, version, settings.queue_limit, meter)
    ledger = Ledger(redis, database)
    app.extensions["chromatell"] = Services(
        settings, redis, database, checks, Errands(checks), ledger, Throttle(redis), meter, Memos(redis)
    )
    with database.begin() as session:
        app.secret_key = accounts.cookie_secret(session)
    app.config.update(
        MAX_CONTENT_LENGTH=1 << 20,  # holds 100 URLs of the greatest length
        SESSION_COOKIE_NAME="chromatell_session",
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,  # A dashboard stays open all day.
    )
    install_gate(app, settings.proxies)
    app.before_request(require_key)
    app.register_blueprint(api)
    app.register_blueprint(health)
    app.add_url_rule("/openapi.json", "openapi", cache(lambda: openapi_document(app)))
    mount_pages(app)
    CSRFProtect(app).exempt(api)
    CORS(
        app,
        resources=["/v1/.*", "/pair"],
        origins=EXTENSION_ORIGINS,
        expose_headers=["Retry-After", "X-Request-ID"],
        max_age=7200,
    )
    register_error_handlers(app)
    app.after_request(_announce_change)
    return app


def _announce_change(response: Response) -> Response:
    is_check = request.endpoint in ("api.check_urls", "api.check_upload")
    if request.method == "POST" and not is_check and not 400 <= response.status_code < 500:
        services().memos.announce_change()
    return response
