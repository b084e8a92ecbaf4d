"""What every worker process does by the clock. Any number may do it at once."""

import logging
import threading
import time
from collections.abc import Callable

from chromatell_store import images, tallies
from chromatell_store.database import Database, writing

log = logging.getLogger(__name__)
_ERASED_AT_ONCE = 100  # so that other writers get their turns


def repeat(chore: Callable[[], None], seconds: float, stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            chore()
        except Exception as error:  # Its stores may be away for now.
            log.warning("A chore failed: %s", error)
        stopping.wait(seconds)


def drop_expired(database: Database, retention_days: int) -> None:
    while True:
        with writing(database) as session:
            expired = images.expired(session, retention_days, _ERASED_AT_ONCE)
            if not expired:
                tallies.drop_old(session)
                return
            images.erase(session, expired)
        time.sleep(0.1)  # SQLite's writers poll for the lock, and would never find it free.
