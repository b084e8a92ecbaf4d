"""Download an image from an untrusted URL."""

import io
import math
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

import requests
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry

from chromatell.errors import CheckError
from chromatell.limits import refuse_large_file
from chromatell_store.schedule import MAX_URL_LENGTH, Lease
from chromatell_worker.addresses import Networks
from chromatell_worker.transport import Deadline, GuardedAdapter

MAX_REDIRECTS = 5
_HEADERS = {
    # Reddit answers with a page unless images are preferred.
    "Accept": "image/jpeg,image/png,image/webp,image/*;q=0.9,*/*;q=0.1",
    "Accept-Encoding": "identity",
    "User-Agent": "Mozilla/5.0 (compatible; Chromatell)",
}


class Fetcher:
    """Threads may share one.

    It uses an adapter without a session: a session would keep cookies between users' checks, take proxies
    and passwords from the environment, and read a redirect's body with no cap.
    """

    def __init__(self, allowed: Networks, timeout: float) -> None:
        self._adapter = GuardedAdapter(allowed)
        self._timeout = timeout

    def fetch(self, url: str) -> bytes:
        file = io.BytesIO()
        self.download(url, file.write)
        return file.getvalue()

    def download(self, url: str, write: Callable[[bytes], object], lease: Lease | None = None) -> None:
        """With a lease, it keeps to the caps and pauses that all workers share for each host."""
        try:
            with (
                self._adapter.deadline(self._timeout) as deadline,
                self._follow(url, deadline, lease) as response,
            ):
                if lease and (pause := _pause_asked(response)):
                    lease.pause_host(pause)
                _read_body(response, write)
        except TimeoutError as error:
            message = f"The image's host did not deliver it within {self._timeout:g} seconds."
            raise CheckError("timeout", message) from error
        except requests.exceptions.SSLError as error:
            raise CheckError(
                "tls_error", "No secure connection could be made to the image's host."
            ) from error
        except ValueError as error:
            raise CheckError("invalid_url", "The image's address is not a valid URL.") from error
        except (OSError, HTTPError) as error:
            message = "The image's host could not be reached, or broke off."
            raise CheckError("unreachable", message) from error

    def _follow(self, url: str, deadline: Deadline, lease: Lease | None) -> requests.Response:
        for _ in range(MAX_REDIRECTS + 1):
            request = _request(url)
            if lease:
                lease.visit(str(request.url), deadline.seconds_left())
            response = self._adapter.send(request, stream=True, timeout=self._timeout)
            if not response.is_redirect:
                return response
            response.close()
            # HTTP's header parser reads Latin-1, but hosts write UTF-8.
            url = urljoin(url, response.headers["Location"].encode("latin-1").decode())
        raise CheckError("too_many_redirects", f"The image's address redirects over {MAX_REDIRECTS} times.")


def _request(url: str) -> requests.PreparedRequest:
    if len(url) > MAX_URL_LENGTH:
        raise CheckError("invalid_url", f"The image's address is over {MAX_URL_LENGTH} characters long.")
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https"):
        raise CheckError("invalid_url", "Only http and https addresses can be fetched.")
    if "@" in parts.netloc:
        raise CheckError("invalid_url", "An address that holds a user name or password is not fetched.")
    return requests.Request("GET", url, headers=_HEADERS).prepare()


def _pause_asked(response: requests.Response) -> int:
    with suppress(InvalidHeader, ValueError, OverflowError):
        if response.status_code in (429, 503):
            return math.ceil(Retry().get_retry_after(response.raw) or 0)
    return 0


def _read_body(response: requests.Response, write: Callable[[bytes], object]) -> None:
    status = response.status_code
    if status in (408, 429) or status >= 500:
        raise CheckError("host_busy", f"The image's host is busy or failing (HTTP {status}).")
    if status in (401, 403):
        raise CheckError("forbidden", f"The image's host refused it (HTTP {status}). It may need a sign-in.")
    if status != 200:
        raise CheckError("http_error", f"The image's host answered HTTP {status}.")
    refuse_large_file(response.raw.length_remaining or 0)
    size = 0
    for piece in response.iter_content(128 << 10):
        size += len(piece)
        refuse_large_file(size)
        write(piece)
