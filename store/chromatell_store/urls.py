"""The part of an image's URL that may be stored and shown."""

import re
from urllib.parse import quote, urlsplit

_LONGEST = 1000  # An index holds no more.
_SECRETS_IN_PATH = re.compile(
    r";[^/]*"  # parameters, such as session ids
    r"|/s--[\w-]{8,32}--(?=/)"  # Cloudinary's signature
    r"|/[^/]*(?:hmac|token|signature|sig)(?:=|%3D)[^/]*",  # tokens of Akamai, Bunny and the like
    re.IGNORECASE,
)


def public_url(url: str) -> str:
    """Drop what may sign a URL: the user name, query and fragment, and the known tokens in paths."""
    parts = urlsplit(url.strip())
    address = parts.netloc.rpartition("@")[2].lower() + _SECRETS_IN_PATH.sub("", parts.path)
    return quote(f"{parts.scheme}://{address}", safe="%/:@!$&'()*+,=[]", errors="replace")[:_LONGEST]


def host_of(url: str) -> str:
    """Name the host of a URL from `public_url`."""
    return re.sub(r":\d*$", "", url.split("/")[2]).lower()
