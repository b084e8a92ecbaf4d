"""Where files wait for a scorer, so that hundreds of downloads at once take little memory."""

import hashlib
import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from tempfile import SpooledTemporaryFile

from chromatell.errors import CheckError
from chromatell_store.checks import SHED
from chromatell_store.room import Room

log = logging.getLogger(__name__)
_IN_MEMORY = 512 << 10  # A larger file goes to a temporary file that has no name.
_room = Room(2 << 30)


class File:
    def __init__(self, take_room: Callable[[int], bool]) -> None:
        self._contents = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._digest = hashlib.sha256()
        self._take_room = take_room

    @property
    def sha256(self) -> str:
        return self._digest.hexdigest()

    def write(self, piece: bytes) -> None:
        if not self._take_room(len(piece)):
            raise CheckError(**SHED)
        self._digest.update(piece)
        try:
            self._contents.write(piece)
            self._contents.flush()
        except OSError as error:
            log.error("The temporary folder is full: %s", error)
            raise CheckError(**SHED) from error

    def read(self) -> bytes:
        self._contents.seek(0)
        return self._contents.read()

    def close(self) -> None:
        with suppress(OSError):  # It would try a failed write again.
            self._contents.close()


@contextmanager
def new_file(owner: str) -> Iterator[File]:
    with _room.share(owner) as take_room, closing(File(take_room)) as file:
        yield file
