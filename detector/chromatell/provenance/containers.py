"""Find the metadata in each file format.

Pillow would miss C2PA's parts, and reaches a PNG's trailing text only by decoding the pixels.
"""

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

import pillow_heif
from PIL import Image

MAX_TEXT_BYTES = 2 << 20
_MAX_PARTS = 100_000

_JPEG_XMP = b"http://ns.adobe.com/xap/1.0/\0"
_C2PA_BOX = bytes.fromhex("d8fec3d61b0e483c92975828877ec481")
_PNG_XMP = "XML:com.adobe.xmp"
# ImageMagick's way to carry another format's metadata, in hexadecimal.
_PNG_RAW_XMP, _PNG_RAW_EXIF = "Raw profile type xmp", "Raw profile type exif"
# Only these are unpacked, and once each, which bounds what compressed text can cost.
_PNG_KEYWORDS = {
    *(_PNG_XMP, _PNG_RAW_XMP, _PNG_RAW_EXIF, "AIGC", "Comment", "Description", "Software"),
    *("invokeai_metadata", "parameters", "postprocessing", "prompt", "sd-metadata"),
}


@dataclass
class Metadata:
    media_type: str = ""
    manifest_store: bytearray = field(default_factory=bytearray)
    xmp: bytes = b""
    exif: bytes = b""
    text: dict[str, str] = field(default_factory=dict)  # by PNG keyword; a JPEG's comment is "Comment"


def read_metadata(data: bytes) -> Metadata:
    metadata = Metadata()
    with suppress(struct.error, IndexError):  # What came before the break still counts.
        if data.startswith(b"\xff\xd8"):
            _read_jpeg(data, metadata)
        elif data.startswith(b"\x89PNG"):
            _read_png(data, metadata)
        elif data.startswith(b"RIFF"):
            _read_webp(data, metadata)
        elif data.startswith(b"GIF8"):
            _read_gif(data, metadata)
        elif data.startswith(b"ftyp", 4):
            _read_heif(data, metadata)
    return metadata


def _read_jpeg(data: bytes, metadata: Metadata) -> None:
    metadata.media_type = "image/jpeg"
    position = 2
    for _ in range(_MAX_PARTS):
        lead, marker, length = struct.unpack_from(">BBH", data, position)
        if lead != 0xFF or marker in (0x00, 0xFF):  # padding
            position += 1
            continue
        if marker == 0xDA:  # The pixels begin. Any later metadata is that of another picture.
            return
        body = data[position + 4 : position + 2 + length]
        position += 2 + length
        if marker == 0xE1 and body.startswith(b"Exif\0"):
            metadata.exif = metadata.exif or body
        elif marker == 0xE1 and body.startswith(_JPEG_XMP):
            metadata.xmp = metadata.xmp or body.removeprefix(_JPEG_XMP)
        elif marker == 0xEB and body.startswith(b"JP") and body.startswith(b"jumb", 12):
            metadata.manifest_store += body[16:]
        elif marker == 0xFE:
            metadata.text.setdefault("Comment", body.decode(errors="replace"))


def _read_png(data: bytes, metadata: Metadata) -> None:
    metadata.media_type = "image/png"
    position = 8
    for _ in range(_MAX_PARTS):
        length, kind = struct.unpack_from(">I4s", data, position)
        start, position = position + 8, position + 12 + length
        if kind == b"IDAT":
            continue
        if kind == b"IEND":
            return
        body = data[start : start + length]
        if kind == b"caBX":
            metadata.manifest_store += body
        elif kind == b"eXIf":
            metadata.exif = body
        elif kind in (b"tEXt", b"zTXt", b"iTXt"):
            with suppress(zlib.error, ValueError, IndexError):
                _read_png_text(kind, body, metadata)


def _read_png_text(kind: bytes, body: bytes, metadata: Metadata) -> None:
    name, _, value = body.partition(b"\0")
    keyword = name.decode("latin-1")
    if keyword not in _PNG_KEYWORDS or keyword in metadata.text:
        return
    metadata.text[keyword] = ""
    if kind == b"zTXt":
        value = _inflated(value[1:])
    elif kind == b"iTXt":
        _language, _translated_keyword, text = value[2:].split(b"\0", 2)
        value = _inflated(text) if value[0] else text
    if len(value) > MAX_TEXT_BYTES:  # A part of it might say the opposite of the whole.
        return
    if keyword == _PNG_XMP:
        metadata.xmp = value
    elif keyword == _PNG_RAW_XMP:
        metadata.xmp = metadata.xmp or _raw_profile(value)
    elif keyword == _PNG_RAW_EXIF:
        metadata.exif = metadata.exif or _raw_profile(value)
    else:
        metadata.text[keyword] = value.decode(errors="replace")


def _inflated(compressed: bytes) -> bytes:
    return zlib.decompressobj().decompress(compressed, MAX_TEXT_BYTES + 1)


def _raw_profile(text: bytes) -> bytes:
    _name, _length, digits = text.split(maxsplit=2)
    return bytes.fromhex(digits.decode())


def _read_webp(data: bytes, metadata: Metadata) -> None:
    metadata.media_type = "image/webp"
    position = 12
    for _ in range(_MAX_PARTS):
        kind, length = struct.unpack_from("<4sI", data, position)
        start, position = position + 8, position + 8 + length + length % 2
        if kind == b"C2PA":
            metadata.manifest_store += data[start : start + length]
        elif kind == b"EXIF":
            metadata.exif = data[start : start + length]
        elif kind == b"XMP ":
            metadata.xmp = data[start : start + length]


def _read_gif(data: bytes, metadata: Metadata) -> None:
    """Read the extensions before the first frame."""
    metadata.media_type = "image/gif"
    has_palette, palette_bits = data[10] & 0x80, (data[10] & 7) + 1
    position = 13 + (3 << palette_bits if has_palette else 0)
    blocks_left = _MAX_PARTS
    while data[position] == 0x21:
        start = position = position + 2
        blocks = []
        while length := data[position]:
            blocks.append(data[position + 1 : position + 1 + length])
            position += 1 + length
            if not (blocks_left := blocks_left - 1):
                return
        position += 1
        if not blocks:
            return
        if blocks[0].startswith(b"C2PA_GIF"):
            metadata.manifest_store += b"".join(blocks[1:])
        elif blocks[0] == b"XMP DataXMP":  # It is stored whole, with a tail that makes it parse as blocks.
            metadata.xmp = data[start + 12 : position].partition(b"\x01\xff\xfe")[0]


def _read_heif(data: bytes, metadata: Metadata) -> None:
    is_avif = b"avi" in data[8:32]
    metadata.media_type = "image/avif" if is_avif else "image/heic"
    lists_metadata = False
    for kind, start, end in islice(_boxes(data), _MAX_PARTS):
        if kind == b"uuid" and data.startswith(_C2PA_BOX, start):
            metadata.manifest_store += data[start:end]
        elif kind == b"meta":
            lists_metadata |= any(data.find(item_type, start, end) >= 0 for item_type in (b"Exif", b"mime"))
    if lists_metadata:
        with suppress(Exception):  # Each library has its own exceptions for bad data.
            file = io.BytesIO(data)
            info = (Image.open(file, formats=["AVIF"]) if is_avif else pillow_heif.open_heif(file)).info
            metadata.exif, metadata.xmp = info.get("exif") or b"", info.get("xmp") or b""


def _boxes(data: bytes) -> Iterator[tuple[bytes, int, int]]:
    """Give each top-level box's type, and where its contents start and end."""
    position = 0
    while position + 16 <= len(data):
        length, kind, long_length = struct.unpack_from(">I4sQ", data, position)
        header, length = (16, long_length) if length == 1 else (8, length or len(data) - position)
        if length < header:
            return
        yield kind, position + header, min(position + length, len(data))
        position += length
