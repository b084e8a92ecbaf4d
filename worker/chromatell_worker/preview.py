"""The small copy of a flagged image that reviewers see."""

import io

from chromatell.decode import decode

_LONGEST_SIDE = 512


def make_preview(data: bytes) -> bytes:
    """Give a WebP with none of the file's metadata."""
    image = decode(data).image
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image.info.clear()
    file = io.BytesIO()
    image.save(file, "WEBP", quality=80, method=2)
    return file.getvalue()
