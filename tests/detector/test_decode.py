import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from chromatell.decode import decode
from chromatell.errors import CheckError
from chromatell.limits import MAX_BYTES
from tests.support.pictures import encoded, picture, png_claiming

FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF"]
PHOTO = picture(1, generated=False, size=(160, 120))
FILES = {file_format: encoded(PHOTO, file_format, quality=90) for file_format in FORMATS}
T = Image.Transpose
# What a camera does to the upright picture before it writes each EXIF orientation.
STORED = {
    2: T.FLIP_LEFT_RIGHT,
    3: T.ROTATE_180,
    4: T.FLIP_TOP_BOTTOM,
    5: T.TRANSPOSE,
    6: T.ROTATE_90,
    7: T.TRANSVERSE,
    8: T.ROTATE_270,
}


def difference(data, expected):
    image = decode(data).image
    assert (image.mode, image.size) == ("RGB", expected.size)
    return np.abs(np.asarray(image, float) - np.asarray(expected.convert("RGB"), float)).mean()


def refusal(data):
    with pytest.raises(CheckError) as raised:
        decode(data)
    return raised.value


def animation(file_format):
    frames = [picture(seed, generated=False, size=PHOTO.size) for seed in (2, 3)]
    return encoded(PHOTO, file_format, save_all=True, append_images=frames, quality=90)


@pytest.mark.parametrize("file_format", FORMATS)
def test_each_format_gives_the_picture(file_format):
    assert difference(FILES[file_format], PHOTO) < 5


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_orientation_is_applied_once(file_format, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    data = encoded(PHOTO.transpose(STORED[orientation]), file_format, exif=exif.tobytes(), quality=90)
    assert difference(data, PHOTO) < 5


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("exif", [b"Exif\0\0junk", b"Exif\0\0II*\0\xff\xff\xff\x7f"])
@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_broken_metadata_does_not_cost_the_picture(file_format, exif):
    assert difference(encoded(PHOTO, file_format, exif=exif, quality=90), PHOTO) < 5


@pytest.mark.parametrize("options", [{}, {"icc_profile": b"not a profile"}])
def test_cmyk(options):
    assert difference(encoded(PHOTO.convert("CMYK"), quality=95, **options), PHOTO) < 3


def test_sixteen_bit_grey_is_scaled():
    grey = PHOTO.convert("L")
    assert difference(encoded(Image.fromarray(np.asarray(grey, np.uint16) * 257), "PNG"), grey) == 0


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_transparency_shows_white_not_the_hidden_pixels(mode):
    hidden = PHOTO.convert("RGBA")
    hidden.putalpha(0)
    assert difference(encoded(hidden.convert(mode), "PNG"), Image.new("RGB", PHOTO.size, "white")) == 0


@pytest.mark.parametrize("file_format", ["GIF", "PNG", "WEBP", "AVIF"])
def test_an_animation_gives_its_first_frame_unless_cut_short(file_format):
    data = animation(file_format)
    assert difference(data, PHOTO) < 5
    assert refusal(data[: len(data) * 3 // 4]).code == "damaged"


@pytest.mark.parametrize("file_format", ["JPEG", "PNG"])
def test_large_images_shrink_alike_in_every_format(file_format):
    assert decode(encoded(PHOTO.resize((3000, 2100)), file_format)).image.size == (1500, 1050)


@pytest.mark.parametrize("mode", ["RGBA", "P", "L"])
def test_a_large_image_is_turned_and_shrunk_without_seams(mode):
    large = PHOTO.convert(mode).resize((2050, 2300))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    data = encoded(large.transpose(STORED[6]), "PNG", exif=exif, compress_level=1)
    assert difference(data, large.convert("RGB").reduce(2)) == 0


@pytest.mark.parametrize("file_format", FORMATS)
@pytest.mark.parametrize("kept", [0.02, 0.5, 0.95])
def test_cut_short(file_format, kept):
    data = FILES[file_format]
    assert "cut short" in refusal(data[: int(len(data) * kept)]).message


@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (b"", "empty", "empty"),
        (b"\n<!DOCTYPE html><html><body><svg></svg>", "unsupported_format", "HTML"),
        (b'<?xml version="1.0"?>\n<svg><script/></svg>', "unsupported_format", "SVG"),
        (b"%PDF-1.7", "unsupported_format", "PDF"),
        (b"\0\0\0\x18ftypmp42", "unsupported_format", "video"),
        (encoded(PHOTO, "TIFF"), "unsupported_format", "not a JPEG"),
        (FILES["JPEG"].ljust(MAX_BYTES + 1), "too_large", "30 MB"),
        (png_claiming(10_001, 10_000), "too_many_pixels", "100 megapixels"),
        (png_claiming(60_000, 60_000), "too_many_pixels", "100 megapixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.filterwarnings("error")
def test_refusals_name_their_cause(data, code, cause):
    error = refusal(data)
    assert error.code == code
    assert cause in error.message


@given(st.sampled_from(FORMATS), st.dictionaries(st.integers(0, 700), st.integers(0, 255), max_size=6))
@pytest.mark.filterwarnings("ignore")
def test_a_mutated_file_gives_pixels_or_a_named_error(file_format, changes):
    data = bytearray(FILES[file_format])
    for position, value in changes.items():
        data[position] = value
    try:
        outcome = decode(bytes(data)).image.mode
    except CheckError as error:
        outcome = error.code
    assert outcome in {"RGB", "damaged", "unsupported_format", "too_many_pixels"}
