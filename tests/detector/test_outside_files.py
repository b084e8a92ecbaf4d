"""Files saved by other people's cameras and programs, in the folder that FORMAT_SAMPLES names."""

import os
from pathlib import Path

import pytest

import chromatell
from chromatell.files import images_in
from chromatell.provenance import read_provenance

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


PROVENANCE = {
    "c2pa/adobe-20220124-C.jpg": ("neither", "signed"),
    "c2pa/adobe-20220124-CA.jpg": ("neither", "signed"),
    "c2pa/adobe-20220124-E-dat-CA.jpg": ("neither", "tampered"),
    "c2pa/adobe-20220124-E-sig-CA.jpg": ("neither", "tampered"),
    "c2pa/adobe-20220124-E-uri-CA.jpg": ("neither", "tampered"),
    "c2pa/adobe-20220124-XCA.jpg": ("neither", "tampered"),
    "c2pa/truepic-20230212-camera.jpg": ("neither", "signed"),
    "declared/c2pa-google.jpg": ("made", "signed"),
    "declared/c2pa-openai.png": ("made", "signed"),
    "declared/composite.png": ("edited", "unsigned"),
    "declared/iptc-midjourney.png": ("made", "unsigned"),
    "declared/text-flux.png": ("made", "unsigned"),
    "declared/text-sdxl.png": ("made", "unsigned"),
}


def test_these_samples_and_no_others_have_provenance(samples):
    found = {
        path.relative_to(samples).as_posix(): (provenance["claim"], provenance["signature"])
        for path in images_in(samples)
        if (provenance := read_provenance(path.read_bytes()).provenance)
    }
    assert found == PROVENANCE
