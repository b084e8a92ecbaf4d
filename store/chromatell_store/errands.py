"""One-off jobs that a person waits for. They keep the API from decoding a stranger's file."""

from typing import Any
from uuid import uuid4

from chromatell.errors import CheckError
from chromatell_store.checks import DASHBOARD, Asker, Checks, Failed
from chromatell_store.schedule import Order

KEEP = "chromatell_worker.jobs.keep"  # (URL or None, SHA-256)
FINGERPRINT = "chromatell_worker.jobs.fingerprint"  # (None)
_REPORTERS = Asker("reports")


class Errands:
    def __init__(self, checks: Checks) -> None:
        self._checks = checks

    def keep(self, sha256: str, source: str | bytes) -> None:
        """Record an image with its pixels, flagged or not, if the URL or file does have this hash."""
        self._run(Order(uuid4().hex, KEEP, source, (sha256,)), _REPORTERS)

    def fingerprint(self, data: bytes) -> int:
        """Give a file's perceptual hash, and keep nothing."""
        return int(self._run(Order(uuid4().hex, FINGERPRINT, data), DASHBOARD)["phash"])

    def _run(self, order: Order, asker: Asker) -> Any:
        outcome = self._checks.see_through(order, asker)
        if isinstance(outcome, Failed):
            raise CheckError(**outcome.error)
        return outcome
