"""What every request passes: it gets an id, must come by a name and from a page of ours, and is logged."""

import logging
import re
import secrets
import time

from flask import Flask, Response, g, request
from flask.sessions import SecureCookieSessionInterface
from werkzeug.middleware.proxy_fix import ProxyFix

from chromatell_server.errors import ApiError
from chromatell_server.services import services
from chromatell_store.logs import request_id

log = logging.getLogger(__name__)
EXTENSION_ORIGINS = re.compile(r"(chrome|moz)-extension://[\w-]+$")
# A page can point its own name at this server, but cannot be served from an address that it does not hold.
_LOCAL_OR_NUMERIC = re.compile(r"localhost|[\d.]+|\[[\da-f:.]+\]")
_PLAIN_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def install_gate(app: Flask, proxies: int) -> None:
    """Call this first, so that it sees each request first and each response last."""
    app.wsgi_app = ProxyFix(app.wsgi_app, x_for=proxies, x_proto=min(proxies, 1))  # type: ignore[method-assign]
    app.session_interface = _Sessions()
    app.before_request(_admit)
    app.after_request(_send_off)


def _admit() -> None:
    g.start = time.monotonic()
    given = request.headers.get("X-Request-ID", "")
    request_id.set(given if _PLAIN_ID.fullmatch(given) else secrets.token_hex(8))
    host = request.host.lower()
    name = re.sub(r":\d*$", "", host)
    if not _LOCAL_OR_NUMERIC.fullmatch(name) and name not in services().settings.allowed_hosts:
        raise ApiError(400, "unknown_host", "This name is not in the server's CHROMATELL_ALLOWED_HOSTS.")
    origin = request.headers.get("Origin")
    if origin and not EXTENSION_ORIGINS.match(origin) and origin.partition("://")[2] != host:
        raise ApiError(403, "foreign_origin", "Pages of other sites may not call this server.")


def _send_off(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    response.headers["X-Request-ID"] = request_id.get() or ""
    # The rule and not the path, which a stranger chooses.
    route, seconds = request.url_rule.rule if request.url_rule else "other", time.monotonic() - g.start
    services().meter.count("requests", route, str(response.status_code))
    if request.blueprint != "health":
        services().meter.time("request", seconds)
        fields = {"method": request.method, "route": route, "status": response.status_code}
        key_id = g.key.id if "key" in g else None
        log.info("request", extra={**fields, "ms": round(1000 * seconds, 1), "key_id": key_id})
    return response
