"""Files saved by other people's cameras and programs, in the folder that FORMAT_SAMPLES names."""

import os
from pathlib import Path

import pytest

import chromatell
from chromatell.files import images_in

pytestmark = pytest.mark.long


@pytest.fixture
def samples():
    if "FORMAT_SAMPLES" not in os.environ:
        pytest.skip("FORMAT_SAMPLES is not set")
    return Path(os.environ["FORMAT_SAMPLES"])


def test_every_sample_gets_a_verdict(samples):
    reports = [chromatell.check(path) for path in images_in(samples)]
    assert reports
    assert all(report["verdict"] and report["evidence"] for report in reports)


def test_the_eight_orientations_of_a_photo_get_one_verdict(samples):
    reports = [chromatell.check(samples / f"exif/Portrait_{number}.jpg") for number in range(1, 9)]
    assert len({report["verdict"] for report in reports}) == 1
