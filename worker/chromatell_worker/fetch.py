"""Download an image from an untrusted URL."""

from urllib.parse import urljoin, urlsplit

import requests
from urllib3.exceptions import HTTPError

from chromatell.errors import CheckError
from chromatell.limits import refuse_large_file
from chromatell_worker.addresses import Networks
from chromatell_worker.transport import GuardedAdapter

MAX_REDIRECTS = 5
MAX_URL_LENGTH = 8192
_HEADERS = {
    # Reddit answers with a page unless images are preferred.
    "Accept": "image/jpeg,image/png,image/webp,image/*;q=0.9,*/*;q=0.1",
    "Accept-Encoding": "identity",
    "User-Agent": "Mozilla/5.0 (compatible; Chromatell)",
}


class Fetcher:
    """Serves one thread.

    It uses an adapter without a session: a session would keep cookies between users' checks, take proxies
    and passwords from the environment, and read a redirect's body with no cap.
    """

    def __init__(self, allowed: Networks, timeout: float) -> None:
        self._adapter = GuardedAdapter(allowed)
        self._timeout = timeout

    def fetch(self, url: str) -> bytes:
        try:
            with self._adapter.deadline(self._timeout):
                return self._follow(url)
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

    def _follow(self, url: str) -> bytes:
        for _ in range(MAX_REDIRECTS + 1):
            with self._adapter.send(_request(url), stream=True, timeout=self._timeout) as response:
                if not response.is_redirect:
                    return _body(response)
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


def _body(response: requests.Response) -> bytes:
    status = response.status_code
    if status in (408, 429) or status >= 500:
        raise CheckError("host_busy", f"The image's host is busy or failing (HTTP {status}).")
    if status in (401, 403):
        raise CheckError("forbidden", f"The image's host refused it (HTTP {status}). It may need a sign-in.")
    if status != 200:
        raise CheckError("http_error", f"The image's host answered HTTP {status}.")
    refuse_large_file(response.raw.length_remaining or 0)
    body = bytearray()
    for chunk in response.iter_content(256 * 1024):
        body += chunk
        refuse_large_file(len(body))
    return bytes(body)
