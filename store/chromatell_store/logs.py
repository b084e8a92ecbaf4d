"""Logs as lines of JSON. A request's id follows its jobs into the workers."""

import logging
from contextvars import ContextVar

from pythonjsonlogger.json import JsonFormatter

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    names = {"levelname": "level", "name": "logger", "process": "pid"}
    handler.setFormatter(JsonFormatter([*names, "message"], rename_fields=names, timestamp="time"))
    handler.addFilter(_add_request_id)
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in ("chromatell_store", "chromatell_worker", "chromatell_server"):
        logging.getLogger(package).setLevel(level.upper())
    logging.getLogger("urllib3").setLevel(logging.ERROR)  # Its warnings quote URLs, which may be secrets.
    logging.getLogger("rq.worker").setLevel(logging.WARNING)  # RQ lowers this one itself.
    logging.captureWarnings(True)


def _add_request_id(record: logging.LogRecord) -> bool:
    record.request_id = request_id.get()
    return True
