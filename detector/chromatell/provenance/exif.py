"""The few EXIF tags that bear on provenance.

Pillow copies the value of every tag, so a crafted table of tags makes it take gigabytes.
"""

import struct
from contextlib import suppress
from dataclasses import dataclass

from PIL.ExifTags import IFD, Base

from chromatell.provenance.containers import MAX_TEXT_BYTES

_MAX_TAGS = 1000


@dataclass(frozen=True)
class Exif:
    user_comment: str = ""
    model: str = ""
    has_exposure: bool = False


def read_exif(block: bytes) -> Exif:
    tiff = block.removeprefix(b"Exif\0\0")
    order = "<" if tiff.startswith(b"II") else ">"
    tags: dict[int, tuple[int, bytes]] = {}

    def offset(field: bytes) -> int:
        return int.from_bytes(field, "little" if order == "<" else "big")

    def read_table(start: int) -> None:
        for index in range(min(offset(tiff[start : start + 2]), _MAX_TAGS)):
            tag, _type, count, field = struct.unpack_from(f"{order}HHI4s", tiff, start + 2 + 12 * index)
            tags[tag] = count, field

    def value(tag: int) -> bytes:
        count, field = tags.get(tag, (0, b""))
        return tiff[offset(field) : offset(field) + count] if 4 < count <= MAX_TEXT_BYTES else b""

    with suppress(struct.error):
        read_table(offset(tiff[4:8]))
        if IFD.Exif in tags:
            read_table(offset(tags[IFD.Exif][1]))
    return Exif(_text(value(Base.UserComment)), _text(value(Base.Model)), Base.ExposureTime in tags)


def _text(value: bytes) -> str:
    if value.startswith(b"UNICODE\0"):
        # Writers disagree on the byte order, but the settings that matter are ASCII, whose high byte is 0.
        value = value[8:]
        encoding = "utf-16-be" if value[::2].count(0) > value[1::2].count(0) else "utf-16-le"
        return value.decode(encoding, errors="replace").strip("\0\ufeff")
    return value.removeprefix(b"ASCII\0\0\0").decode(errors="replace").strip("\0")
