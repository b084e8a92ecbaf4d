"""Clients that ask as extensions do: in batches, and again until nothing is pending."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import requests

from chromatell_lab.rig.service import Client


class Crowd:
    """Starts at once. Each client takes the next batch when its last is settled, and outlasts an outage."""

    def __init__(self, service: Client, urls: Sequence[str], clients: int = 4, batch: int = 20) -> None:
        self._service = service
        self.results: dict[str, Any] = {}
        self.longest_wait = 0.0  # seconds from first asking for a URL until its verdict or error
        self.refusals = 0  # requests that failed as a whole
        pool = ThreadPoolExecutor(clients)
        self._batches = [pool.submit(self._ask, urls[n : n + batch]) for n in range(0, len(urls), batch)]
        pool.shutdown(wait=False)

    def outcomes(self) -> list[str]:
        """Wait for all, and give their verdicts or error codes."""
        for batch in self._batches:
            batch.result()
        return [outcome_of(result) for result in self.results.values()]

    def _ask(self, urls: Sequence[str]) -> None:
        start = time.monotonic()
        while urls := [url for url in urls if url not in self.results]:
            if time.monotonic() - start > 90:
                raise TimeoutError("A check stays pending.")
            with suppress(requests.RequestException):
                results = self._service.check(*urls, wait=1)
                self.results |= {result["url"]: result for result in results if result["status"] != "pending"}
                continue
            self.refusals += 1
            time.sleep(0.2)
        self.longest_wait = max(self.longest_wait, time.monotonic() - start)


def outcome_of(result: Any) -> str:
    return str(result["error"]["code"] if "error" in result else result.get("verdict", "pending"))
