"""How gunicorn runs the API. It reads this module's names as its settings."""

import logging

import chromatell_server.app  # noqa: F401  # once, before the processes fork
from chromatell_server.rooms import MOST_UPLOADS, MOST_WAITERS
from chromatell_store.logs import start_logging
from chromatell_store.machine import allow_many_connections, usable_cores
from chromatell_store.settings import load_settings

wsgi_app = "chromatell_server.app:create_app()"
workers = min(usable_cores(), 4)
threads = (
    MOST_WAITERS + MOST_UPLOADS + 200
)  # Each is made when first needed, and those that wait use no core.
worker_connections = 4 * threads
forwarded_allow_ips = ""  # CHROMATELL_PROXIES alone decides whose headers are believed.
graceful_timeout = 2
loglevel = "warning"
control_socket_disable = True


def on_starting(_: object) -> None:
    allow_many_connections()
    start_logging(load_settings().log_level)
    own_log = logging.getLogger("gunicorn.error")
    own_log.handlers, own_log.propagate = [], True
