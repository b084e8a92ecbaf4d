import hashlib
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageFilter

import chromatell
from chromatell.model import Band
from chromatell.verdict import decide, error_rates
from chromatell_server.badges import BADGES
from tests.support.pictures import camera_jpeg, encoded, generated_jpeg, picture

EVEN = [percent / 100 for percent in range(101)]
BAND = Band(
    "other", 96, 0.3, 0.8, 0, 0.2, real_percentiles=[score / 2 for score in EVEN], generated_percentiles=EVEN
)


def test_a_path_and_its_bytes_get_the_same_report_whatever_the_name(tmp_path):
    data = camera_jpeg(1)
    path = tmp_path / "really-a-jpeg.png"
    path.write_bytes(data)
    report = chromatell.check(path)
    assert " ".join(report) == "input sha256 verdict score evidence model provenance error_rates"
    assert 0 < report["error_rates"]["real_flagged"] < 0.025
    assert report["sha256"] == hashlib.sha256(data).hexdigest()
    assert 0 < report["score"] < 1
    assert report == chromatell.check(data) | {"input": str(path)}


@pytest.mark.parametrize(("draw", "verdict"), [(generated_jpeg, "likely"), (camera_jpeg, "no_signs")])
def test_a_trained_model_tells_unseen_pictures_apart(model_path, draw, verdict):
    assert {chromatell.check(draw(seed), model=model_path)["verdict"] for seed in range(10)} == {verdict}


@pytest.mark.parametrize(
    ("image", "reason"),
    [(picture(1, True, size=(400, 95)), "too_small"), (Image.new("RGB", (400, 400), "teal"), "flat")],
)
def test_what_cannot_be_scored_is_unsure(image, reason):
    report = chromatell.check(encoded(image))
    assert (report["verdict"], report["score"], report["error_rates"]) == ("unsure", None, None)
    assert [evidence["code"] for evidence in report["evidence"]] == [reason]


@pytest.mark.parametrize("file_format", ["JPEG", "PNG"])
@pytest.mark.parametrize(
    ("degrade", "reason"),
    [
        (lambda image: image.filter(ImageFilter.GaussianBlur(6)), "blurred"),
        (lambda image: image.resize((48, 36)).resize(image.size), "blurred"),
        (lambda image: Image.open(io.BytesIO(encoded(image, quality=4))), "blocky"),
    ],
)
def test_a_degraded_picture_is_unsure_however_it_is_saved(model_path, degrade, reason, file_format):
    report = chromatell.check(encoded(degrade(picture(1, True)), file_format, quality=95), model=model_path)
    assert report["verdict"] == "unsure"
    assert 0 < report["score"] < 1
    assert [evidence["code"] for evidence in report["evidence"]] == [reason]


def test_an_unsure_verdict_says_how_common_its_score_is():
    comparison = decide(0.4, BAND)[1][1]["text"]
    assert re.findall(r"(\d+) in 100 (\S+)", comparison) == [("20", "human-made"), ("60", "generated")]


def test_error_rates_never_claim_that_there_are_no_false_alarms():
    assert error_rates(BAND) == {"real_flagged": 0.001, "generated_missed": 0.8}


def test_a_missing_file_is_an_error(tmp_path):
    with pytest.raises(chromatell.CheckError, match="No such file"):
        chromatell.check(tmp_path / "gone.jpg")


@given(st.floats(0, 1) | st.sampled_from([0.3, 0.8]))
def test_thresholds_decide_and_nothing_is_called_real(score):
    verdict, evidence = decide(score, BAND)
    assert verdict == ("likely" if score > 0.8 else "no_signs" if score < 0.3 else "unsure")
    words = " ".join([*BADGES[verdict].values(), *(item["text"] for item in evidence)])
    assert not re.search(r"\b(real|authentic|genuine|0 in 1,?000?)\b", words, re.IGNORECASE)
