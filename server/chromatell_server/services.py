"""What the views reach the store through."""

from dataclasses import dataclass
from typing import cast

from flask import current_app
from redis import Redis

from chromatell_server.memo import Memos
from chromatell_store.checks import Checks
from chromatell_store.database import Database
from chromatell_store.errands import Errands
from chromatell_store.ledger import Ledger
from chromatell_store.meter import Meter
from chromatell_store.settings import Settings
from chromatell_store.throttle import Throttle


@dataclass(frozen=True)
class Services:
    settings: Settings
    redis: Redis
    database: Database
    checks: Checks
    errands: Errands
    ledger: Ledger
    throttle: Throttle
    meter: Meter
    memos: Memos


def services() -> Services:
    return cast(Services, current_app.extensions["chromatell"])
