import hashlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import chromatell
from chromatell.model import SizeBand
from chromatell.verdict import decide
from chromatell_server.badges import BADGES
from tests.support.pictures import camera_jpeg, encoded, generated_jpeg, picture


def test_a_path_and_its_bytes_get_the_same_report_whatever_the_name(tmp_path):
    data = camera_jpeg(1)
    path = tmp_path / "really-a-jpeg.png"
    path.write_bytes(data)
    report = chromatell.check(path)
    assert list(report) == ["input", "sha256", "verdict", "score", "evidence", "model", "provenance"]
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
    assert (report["verdict"], report["score"]) == ("unsure", None)
    assert [evidence["code"] for evidence in report["evidence"]] == [reason]


def test_a_missing_file_is_an_error(tmp_path):
    with pytest.raises(chromatell.CheckError, match="No such file"):
        chromatell.check(tmp_path / "gone.jpg")


@given(st.floats(0, 1) | st.sampled_from([0.3, 0.8]))
def test_thresholds_decide_and_nothing_is_called_real(score):
    verdict, evidence = decide(score, SizeBand(96, lower=0.3, upper=0.8, false_alarm_rate=0, recall=0.2))
    assert verdict == ("likely" if score > 0.8 else "no_signs" if score < 0.3 else "unsure")
    words = " ".join([*BADGES[verdict].values(), *(item["text"] for item in evidence)])
    assert not re.search(r"\b(real|authentic|genuine|0 in 100)\b", words, re.IGNORECASE)
