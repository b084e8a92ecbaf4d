"""What the views reach the store through."""

from dataclasses import dataclass
from typing import cast

from flask import current_app
from redis import Redis

from chromatell_store.checks import Checks
from chromatell_store.database import Database


@dataclass(frozen=True)
class Services:
    redis: Redis
    checks: Checks
    database: Database


def services() -> Services:
    return cast(Services, current_app.extensions["chromatell"])
