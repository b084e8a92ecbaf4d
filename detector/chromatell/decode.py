"""Turn a file's bytes into upright RGB pixels, as a browser would show them."""

import io
import re
from contextlib import suppress
from dataclasses import dataclass
from math import ceil

import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageOps

from chromatell.errors import CheckError
from chromatell.limits import MAX_PIXELS, refuse_large_file, too_many_pixels

pillow_heif.register_heif_opener(thumbnails=False)
if Image.MAX_IMAGE_PIXELS:  # Pillow's own limit is a little lower, and would warn of images that we accept.
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)

# Feeds serve about this many pixels on the short side, so detail beyond it is not looked at.
WORKING_SIDE = 1024
_STRIP_PIXELS = 1 << 22

_SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "WEBP": rb"RIFF....WEBP",
    "GIF": rb"GIF8[79]a",
    "AVIF": rb"....ftypavi[fs]",
    "HEIF": rb"....ftyp(hei|hev|mif1|msf1)",
}
_LOOKALIKES = {
    "an SVG drawing": rb"(?i)\A(?!.*<html).*<svg",
    "a web page (HTML)": rb"(?i)<(!doctype html|html|head|body|script)",
    "a PDF document": rb"\A%PDF",
    "a video": rb"\A(....ftyp|\x1a\x45\xdf\xa3)",
}
# Only an animation's first frame is decoded, so its end mark has to show that the rest arrived.
_END_MARKS = {"GIF": b"\x00;", "PNG": b"IEND"}


@dataclass(frozen=True)
class Picture:
    """An RGB image, halved while its short side stays at `WORKING_SIDE` or more."""

    image: Image.Image

    @property
    def short_side(self) -> int:
        return min(self.image.size)


def decode(data: bytes) -> Picture:
    """Decode by content, whatever the file is called. An animation gives its first frame."""
    refuse_large_file(len(data))
    file_format(data)
    try:
        image = Image.open(io.BytesIO(data), formats=list(_SIGNATURES))
        if image.width * image.height > MAX_PIXELS:
            raise too_many_pixels()
        if (
            getattr(image, "is_animated", False)
            and _END_MARKS.get(image.format or "", b"") not in data[-256:]
        ):
            raise EOFError
        image.draft(None, (WORKING_SIDE, WORKING_SIDE))
        image.load()
        shown = _at_working_size(image)
        with suppress(Exception):  # Broken EXIF is common, and browsers show the picture regardless.
            shown.getexif()[ExifTags.Base.Orientation] = image.getexif()[ExifTags.Base.Orientation]
            ImageOps.exif_transpose(shown, in_place=True)
        return Picture(shown)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise too_many_pixels() from error
    except (CheckError, MemoryError):
        raise
    except Exception as error:  # Each decoder has its own exceptions for bad data.
        raise CheckError("damaged", "The image file is cut short or damaged.") from error


def file_format(data: bytes) -> str:
    """Name the format by the file's first bytes, or refuse it."""
    head = data[:2048]
    if not head:
        raise CheckError("empty", "The file is empty.")
    for name, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return name
    formats = "a JPEG, PNG, WebP, GIF, AVIF or HEIC image"
    for name, pattern in _LOOKALIKES.items():
        if re.search(pattern, head, re.DOTALL):
            raise CheckError("unsupported_format", f"This is {name}, not {formats}.")
    raise CheckError("unsupported_format", f"This is not {formats}.")


def _at_working_size(image: Image.Image) -> Image.Image:
    """Shrink by a power of two, as JPEG's `draft` does, so that every format is treated alike."""
    factor = 1 << max(0, (min(image.size) // WORKING_SIDE).bit_length() - 1)
    if image.mode == "RGB" and not image.has_transparency_data:
        return image.reduce(factor) if factor > 1 else image
    # Each conversion makes a copy, and a few copies of a whole large image would fill a worker's memory.
    page = Image.new("RGB", (ceil(image.width / factor), ceil(image.height / factor)), "white")
    rows = factor * ceil(_STRIP_PIXELS / image.width / factor)
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        strip = _eight_bit_colour(strip).reduce(factor)
        page.paste(strip, (0, top // factor), strip if strip.mode == "RGBA" else None)
    return page


def _eight_bit_colour(image: Image.Image) -> Image.Image:
    if image.mode == "I;16":  # Pillow's own conversion clips to 255 and does not scale.
        image = image.point(lambda value: value / 257 + 0.5).convert("L")
        image.info.pop("transparency", None)
    if image.mode == "CMYK" and (profile := image.info.get("icc_profile")):
        # Ink amounts mean little without their profile. An RGB profile is left unapplied,
        # so that stripping a file's metadata does not move its score.
        srgb = ImageCms.createProfile("sRGB")
        with suppress(ImageCms.PyCMSError):
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return image if image.mode == mode else image.convert(mode)
