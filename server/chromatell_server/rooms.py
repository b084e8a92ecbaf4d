"""How many waiting clients and uploads one API process holds, so that others still get served."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import g, request

from chromatell.limits import MAX_BYTES
from chromatell_server.errors import ApiError
from chromatell_store.room import Room

MOST_WAITERS = 800
MOST_UPLOADS = 256  # of up to a megabyte. A larger one counts for each of its megabytes.
_waiters, _uploads = Room(MOST_WAITERS), Room(MOST_UPLOADS)


@contextmanager
def room_to_wait(seconds: float) -> Iterator[float]:
    """Give how long this client may wait. With no room it is answered at once, and polls."""
    with _waiters.share(str(g.key.id)) as take:
        yield seconds if seconds and take(1) else 0


@contextmanager
def room_to_upload() -> Iterator[None]:
    size = MAX_BYTES if request.content_length is None else min(request.content_length, MAX_BYTES)
    with _uploads.share(str(g.key.id)) as take:
        if not take(1 + (size >> 20)):
            raise ApiError(503, "overloaded", "Too many uploads are being checked. Try again shortly.")
        yield
