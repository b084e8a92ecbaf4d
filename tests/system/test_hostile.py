"""Hostile files and requests against a running service, whose stand-in resolver leads only to 127.0.0.1."""

import gzip
import re
import struct
import subprocess
import sys
import zlib
from functools import cache
from itertools import count
from pathlib import Path

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import chromatell.decode  # noqa: F401  # which teaches Pillow HEIF
from chromatell.limits import MAX_BYTES
from chromatell_lab.rig.crowd import outcome_of
from chromatell_lab.rig.service import Service
from tests.support.labels import MADE_BY_AI, chunk, png_with, png_with_text, xmp
from tests.support.pictures import camera_jpeg, encoded, picture, png_claiming
from tests.support.stand_ins import with_stand_ins

VERDICTS = {"declared", "likely", "unsure", "no_signs"}
NUMBERS = count()
FIFTY = (8160, 6144)
SIDE = 10_000  # of the largest square within the limit


@pytest.fixture(scope="module")
def target(tmp_path_factory):
    """With the shipped model, since that counts towards a worker's memory."""
    with with_stand_ins():
        service = Service(tmp_path_factory.mktemp("hostile"), fetch_allow="127.0.0.1/32")
    with service:
        yield service
        assert "Traceback" not in service.output


def upload(service, data):
    """Give its outcome, and hold the worker's processes together to a gigabyte."""
    outcome = outcome_of(service.post("/v1/images", data=data).json())
    assert peak_bytes(service) < 10**9
    return outcome


def peak_bytes(service):
    processes = service.processes("chromatell_server worker") + service.processes("chromatell_worker.scorer")
    statuses = [Path(f"/proc/{process.pid}/status").read_text() for process in processes]
    return 1024 * sum(int(peak) for status in statuses for peak in re.findall(r"VmHWM:\s*(\d+)", status))


def blank(mode, file_format, size=(SIDE, SIDE), **options):
    return lambda: encoded(Image.new(mode, size, "gray"), file_format, **options)


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return exif


def gif_claiming(width, height):
    data = encoded(Image.new("P", (1, 1)), "GIF")
    return data[:6] + struct.pack("<HH", width, height) + data[10:]


def jpeg_claiming(width, height):
    before, _, after = camera_jpeg(1).partition(b"\xff\xc0")
    return before + b"\xff\xc0" + after[:3] + struct.pack(">HH", height, width) + after[7:]


@pytest.mark.parametrize("claiming", [png_claiming, gif_claiming, jpeg_claiming])
def test_pixel_bombs_are_refused_unread(target, claiming):
    assert [upload(target, claiming(side, side)) for side in (SIDE + 1, 65_000)] == ["too_many_pixels"] * 2


def long(name, *values):
    return pytest.param(*values, id=name, marks=pytest.mark.long)


@pytest.mark.parametrize(
    ("make", "must_fit"),
    [
        pytest.param(blank("RGBA", "PNG", compress_level=1), True, id="transparent PNG"),
        long("turned PNG", blank("RGB", "PNG", exif=turned()), True),
        long("16-bit PNG", blank("I;16", "PNG"), True),
        long("GIF", blank("P", "GIF", transparency=0), True),
        long("JPEG", blank("RGB", "JPEG"), True),
        long("50 MP progressive JPEG", blank("RGB", "JPEG", FIFTY, progressive=True, subsampling=0), True),
        long("50 MP AVIF", blank("RGB", "AVIF", FIFTY, speed=10), True),
        long("50 MP HEIC", blank("RGB", "HEIF", FIFTY, enc_params={"preset": "ultrafast"}), True),
        long("30 MP WebP", blank("RGBA", "WEBP", (6000, 5000), method=0), True),
        long("thin PNG", blank("RGBA", "PNG", (100_000, 1000)), False),
        long("one-row PNG", blank("L", "PNG", (SIDE**2, 1)), False),
        long("progressive JPEG", blank("CMYK", "JPEG", progressive=True), False),
        long("WebP", blank("RGBA", "WEBP", method=0), False),
        long("AVIF", blank("RGB", "AVIF", speed=10), False),
        long("HEIC", blank("RGB", "HEIF", enc_params={"preset": "ultrafast"}), False),
    ],
)
@pytest.mark.timeout(600)
def test_no_image_within_the_limits_takes_a_worker_past_a_gigabyte(target, make, must_fit):
    result = target.post("/v1/images", data=make()).json()
    print(outcome_of(result), peak_bytes(target) // 10**6, "MB")
    if "error" in result:
        assert not must_fit
        assert "too much" in result["error"]["message"]
    assert upload(target, camera_jpeg(1) + b"%d" % next(NUMBERS)) in VERDICTS


@pytest.mark.parametrize("fault", [b"hog the memory", long("spin", b"spin for ever")])
def test_a_decoder_that_runs_away_is_stopped(target, fault):
    assert upload(target, camera_jpeg(1) + fault) == "too_complex"
    assert upload(target, camera_jpeg(1) + b"%d" % next(NUMBERS)) in VERDICTS


@cache
def packed_zeros():
    return zlib.compress(bytes(200 << 20), 1)


@pytest.mark.parametrize(
    "make",
    [
        lambda: png_with_text({"parameters": "Steps: 1, " * 2_000_000}),
        lambda: png_with_text({"prompt": "[" * 1_000_000}),
        lambda: png_with(*[chunk(b"zTXt", b"prompt\0\0" + packed_zeros())] * 20),
        lambda: png_with(*[chunk(b"tEXt", b"a\0b")] * 300_000),
        lambda: png_with_text({"XML:com.adobe.xmp": xmp(elements="<a>" * 1_000_000).decode()}),
        lambda: b"\xff\xd8" + (b"\xff\xe1\xff\xffExif\0\0" + bytes(65527)) * 400 + camera_jpeg(1)[2:],
    ],
    ids=["long text", "deep JSON", "packed text", "many chunks", "deep XML", "many segments"],
)
def test_huge_metadata(target, make):
    assert upload(target, make()) in VERDICTS - {"declared"} | {"damaged", "too_complex"}


@cache
def originals():
    small = picture(1, generated=False, size=(128, 112))
    labelled = [encoded(small, name, xmp=MADE_BY_AI, exif=turned()) for name in ("JPEG", "WEBP", "AVIF")]
    return [*labelled, *(encoded(small, name) for name in ("PNG", "GIF", "HEIF"))]


EDITS = st.tuples(st.integers(0, 700) | st.integers(0, 40_000), st.integers(0, 8), st.binary(max_size=8))


@given(original=st.integers(0, 5), edits=st.lists(EDITS, min_size=1, max_size=5))
def test_a_mutated_image_gets_a_verdict_or_an_error_that_blames_the_file(target, original, edits):
    data = bytearray(originals()[original])
    for start, length, replacement in edits:
        data[start % len(data) : start % len(data) + length] = replacement
    assert upload(target, bytes(data)) in VERDICTS | {"damaged", "unsupported_format", "too_many_pixels"}


def test_markup_in_a_url_or_in_metadata_stays_text(target, host):
    markup = "<script>alert(1)</script>\"'><img/src=x>"
    data = png_with_text(
        {"parameters": f"{markup}\nSteps: 20, Sampler: {markup}, CFG scale: 7, Seed: 1", markup: markup}
    )
    url = host.add(requests.utils.requote_uri(f"/{markup}"), data).partition("/%3C")[0] + f"/{markup}"
    response = target.post("/v1/checks", json={"urls": [url], "wait": 30})
    assert (response.headers["Content-Type"], response.headers["X-Content-Type-Options"]) == (
        "application/json",
        "nosniff",
    )
    [result] = response.json()["results"]
    assert (result["url"], result["verdict"]) == (url, "declared")
    moderator = target.moderator()
    pages = moderator.page("/admin").text + moderator.page(f"/admin/images/{result['sha256']}").text
    assert "&lt;script&gt;alert(1)" in pages
    assert not re.search("<script>alert|<img/src", pages)


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (lambda: b'{"urls": ["%s"]}' % (b"a" * MAX_BYTES), {}, 413),
        (lambda: (b" " * 65536 for _ in range(500)), {}, 400),
        (lambda: b'{"urls": ' + b"[" * 500_000, {}, 400),
        (lambda: b'{"urls": [], "wait": 1%s}' % (b"0" * 500_000), {}, 400),
        (lambda: b'{"urls": [], "%s": 1}' % (b"a" * 500_000), {}, 400),
        (lambda: gzip.compress(b'{"urls": []}' + b" " * MAX_BYTES), {"Content-Encoding": "gzip"}, 400),
    ],
    ids=["huge", "chunked", "deep", "long number", "long name", "compressed"],
)
def test_huge_and_deep_json_is_refused_briefly(target, body, headers, status):
    headers = {"Authorization": f"Bearer {target.key}", **headers}
    response = requests.post(f"{target.url}/v1/checks", body(), headers=headers)
    assert response.status_code == status
    assert len(response.json()["error"]["message"]) < 300


def test_schemathesis_finds_no_fault(tmp_path, model_path):
    """This service may fetch from nowhere, whatever URLs are made up."""
    checks = ["not_a_server_error", "content_type_conformance", "response_schema_conformance", "ignored_auth"]
    checks += ["negative_data_rejection", "status_code_conformance", "unsupported_method"]
    with with_stand_ins(), Service(tmp_path, model=model_path) as service:
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{service.url}/openapi.json"]
        options = [
            f"--header=Authorization: Bearer {service.key}",
            f"--checks={','.join(checks)}",
            "--seed=1",
        ]
        options += [
            "--max-examples=25",
            "--phases=coverage,fuzzing",
            "--generation-database=none",
            "--request-timeout=60",
        ]
        run = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Tested: 9" in run.stdout
    assert "Traceback" not in service.output
