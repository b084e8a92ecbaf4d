import io
import time
from datetime import timedelta

import c2pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import chromatell
import chromatell.decode  # registers HEIF
from chromatell.provenance import Findings, read_provenance
from chromatell.provenance.history import read_history
from tests.support.credentials import CAPTURED, GENERATED, SOURCE_TYPES, Authority, action
from tests.support.labels import MADE_BY_AI, TINY, chunk, png_with, source_type
from tests.support.pictures import camera_jpeg, encoded, generated_jpeg

TRUSTED, STRANGER = Authority(), Authority()
PLAIN = encoded(TINY)
FROM_AI, FROM_CAMERA = TRUSTED.sign(PLAIN, GENERATED), TRUSTED.sign(PLAIN, CAPTURED)
FILL = action("edited", "compositeWithTrainedAlgorithmicMedia", "Filler")


def outcome(data):
    findings = read_provenance(data, TRUSTED.pem)
    return findings.declared, findings.provenance["claim"], findings.provenance["signature"]


def edit(parent, *actions, placed=(), by=TRUSTED):
    ingredients = [("parentOf", parent), *(("componentOf", file) for file in placed)]
    return by.sign(PLAIN, *actions, signer="Editor", ingredients=ingredients, trust_anchors=TRUSTED.pem)


def with_other_pixels(signed):
    """Move a file's credentials to another picture."""
    other, tables = encoded(Image.new("RGB", (32, 32), "red"), quality=50), b"\xff\xdb\x00\x43\x00"
    return signed[: signed.index(tables)] + other[other.index(tables) :]


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF"])
def test_credentials_are_read_in_every_format(file_format):
    findings = read_provenance(TRUSTED.sign(encoded(TINY, file_format), GENERATED), TRUSTED.pem)
    assert findings.declared
    assert findings.provenance == {
        "claim": "made",
        "signature": "trusted",
        "signer": "Example Labs",
        "tool": "Dreamer",
    }


@pytest.mark.parametrize("anchors", ["", STRANGER.pem], ids=["no anchors", "other anchors"])
def test_a_signer_without_an_anchor_is_unverified(anchors):
    findings = read_provenance(FROM_AI, anchors)
    assert (findings.declared, findings.provenance["signature"]) == (True, "signed")
    assert "“Example Labs”, but who wrote them could not be confirmed" in findings.evidence[1]["text"]


def test_a_name_cannot_break_out_of_its_quotes():
    data = STRANGER.sign(
        PLAIN, action("created", "trainedAlgorithmicMedia", "x" * 999), signer="A” ✓\n\u202eB"
    )
    provenance = read_provenance(data).provenance
    assert (provenance["signer"], provenance["tool"]) == ("A B", "x" * 47 + "…")


def test_an_expired_certificate_is_not_tampering():
    data = TRUSTED.sign(PLAIN, GENERATED, lifetime=timedelta(seconds=2))
    time.sleep(3)  # The library refuses to sign with a certificate that has already expired.
    assert outcome(data) == (True, "made", "signed")


@pytest.mark.parametrize(
    "make",
    [
        lambda: with_other_pixels(FROM_AI),
        lambda: FROM_AI.replace(b"Dreamer", b"Schemer"),
        lambda: edit(with_other_pixels(FROM_AI)),
        lambda: edit(edit(with_other_pixels(FROM_AI))),
        lambda: edit(FROM_AI).replace(b"Dreamer", b"Schemer"),
    ],
    ids=["moved", "rewritten", "moved, then edited", "moved, then edited twice", "edited, then rewritten"],
)
def test_tampered_credentials_declare_nothing(make):
    assert outcome(make()) == (False, "made", "tampered")


@pytest.mark.parametrize(
    ("make", "claim"),
    [
        pytest.param(lambda: FROM_CAMERA, "neither", id="photo"),
        pytest.param(lambda: edit(FROM_CAMERA, action("cropped")), "neither", id="cropped photo"),
        pytest.param(
            lambda: edit(FROM_CAMERA, action("edited", "algorithmicallyEnhanced")), "neither", id="sharpened"
        ),
        pytest.param(
            lambda: TRUSTED.sign(PLAIN, action("created", "algorithmicMedia")), "neither", id="fractal"
        ),
        pytest.param(lambda: edit(edit(FROM_AI, action("resized"))), "made", id="resized AI"),
        pytest.param(lambda: edit(FROM_AI, FILL), "made", id="filled AI"),
        pytest.param(lambda: edit(FROM_AI, placed=[FROM_AI]), "made", id="AI in AI"),
        pytest.param(lambda: edit(edit(FROM_CAMERA, FILL)), "edited", id="filled photo"),
        pytest.param(
            lambda: edit(PLAIN, action("edited", "trainedAlgorithmicMedia")), "edited", id="redrawn unknown"
        ),
        pytest.param(lambda: edit(FROM_CAMERA, placed=[FROM_AI]), "edited", id="AI in photo"),
        pytest.param(lambda: edit(FROM_AI, placed=[FROM_CAMERA]), "edited", id="photo in AI"),
        pytest.param(
            lambda: TRUSTED.sign(
                PLAIN, action("created", "digitalCreation"), ingredients=[("inputTo", FROM_AI)]
            ),
            "neither",
            id="drawn after an AI reference",
        ),
    ],
)
def test_a_chain_is_followed_to_where_the_picture_began(make, claim):
    assert outcome(make()) == (claim == "made", claim, "trusted")


def test_a_chain_is_trusted_only_if_every_link_is():
    assert outcome(edit(FROM_AI, by=STRANGER)) == (True, "made", "signed")
    assert outcome(edit(STRANGER.sign(PLAIN, GENERATED))) == (True, "made", "signed")


def test_a_cycle_of_manifests_ends():
    manifest = {"ingredients": [{"relationship": "parentOf", "active_manifest": "a"}]}
    assert read_history({"active_manifest": "a", "manifests": {"a": manifest}}).claim == "neither"


def test_a_source_type_in_signed_metadata_counts():
    data = {"Iptc4xmpExt:DigitalSourceType": f"{SOURCE_TYPES}trainedAlgorithmicMedia"}
    manifest = {"assertions": [{"label": "stds.iptc.photo-metadata", "data": data}]}
    assert read_history({"active_manifest": "a", "manifests": {"a": manifest}}).claim == "made"


def test_credentials_outrank_a_label_only_if_they_tell_of_ai_or_a_camera():
    labelled = encoded(TINY, xmp=MADE_BY_AI)
    assert outcome(TRUSTED.sign(labelled, CAPTURED)) == (False, "neither", "trusted")
    opened = [("parentOf", PLAIN)]
    assert outcome(TRUSTED.sign(labelled, FILL, ingredients=opened)) == (False, "edited", "trusted")
    assert outcome(TRUSTED.sign(labelled, ingredients=opened)) == (True, "made", "unsigned")
    assert outcome(with_other_pixels(TRUSTED.sign(labelled, CAPTURED))) == (True, "made", "unsigned")


def test_nothing_that_a_file_names_is_fetched(host):
    url = host.add("/manifest", b"", content_type="application/c2pa")
    remote = TRUSTED.sign(PLAIN, GENERATED, remote_url=url)
    # An empty box takes the file past the test that spares most files the library.
    with_box = remote[:2] + b"\xff\xeb\x00\x16JP\0\1\0\0\0\1\0\0\0\x0cjumb\0\0\0\0" + remote[2:]
    assert not read_provenance(remote).declared
    assert not read_provenance(with_box).declared
    assert outcome(TRUSTED.sign(PLAIN, GENERATED, ocsp_url=f"{host.url}/ocsp")) == (True, "made", "trusted")
    assert host.requests == []

    with pytest.raises(c2pa.C2paError):  # Left to itself, the library does fetch.
        c2pa.Reader("image/jpeg", io.BytesIO(with_box))
    assert host.hits == {"/manifest": 1}


def test_the_library_is_spared_plain_files_and_heaps_of_compressed_manifests(monkeypatch):
    monkeypatch.setattr(c2pa, "Context", None)
    assert read_provenance(PLAIN) == Findings()
    assert outcome(png_with(chunk(b"caBX", b"brob" * 17))) == (False, "neither", "tampered")


@given(st.integers(0, len(FROM_CAMERA) - 1), st.binary(min_size=1, max_size=8))
def test_damage_to_a_cameras_credentials_never_declares(position, junk):
    damaged = FROM_CAMERA[:position] + junk + FROM_CAMERA[position + len(junk) :]
    assert not read_provenance(damaged, TRUSTED.pem).declared


@pytest.mark.parametrize(("draw", "pixels"), [(camera_jpeg, "label_only"), (generated_jpeg, "pixels_agree")])
def test_a_declaration_changes_the_verdict_but_not_the_score(model_path, draw, pixels):
    plain = chromatell.check(draw(1), model=model_path)
    report = chromatell.check(TRUSTED.sign(draw(1), GENERATED), model=model_path)
    assert (report["verdict"], report["score"], plain["provenance"]) == ("declared", plain["score"], None)
    assert [evidence["code"] for evidence in report["evidence"]] == [
        "made_with_ai",
        "signer_unverified",
        pixels,
    ]


@pytest.mark.parametrize(("draw", "verdict"), [(camera_jpeg, "no_signs"), (generated_jpeg, "likely")])
def test_other_metadata_is_evidence_and_changes_no_verdict(model_path, draw, verdict):
    files = {
        "credentials_without_ai": TRUSTED.sign(draw(1), CAPTURED),
        "credentials_tampered": TRUSTED.sign(draw(1), GENERATED).replace(b"Dreamer", b"Schemer"),
        "edited_with_ai": encoded(
            Image.open(io.BytesIO(draw(1))), quality=88, xmp=source_type("compositeSynthetic")
        ),
    }
    for code, data in files.items():
        report = chromatell.check(data, model=model_path)
        assert (report["verdict"], report["evidence"][0]["code"]) == (verdict, code)


def test_anchors_as_windows_saves_them_give_trust_and_a_new_version(tmp_path):
    path = tmp_path / "anchors.pem"
    path.write_text(f"Société\n{STRANGER.pem}\n{TRUSTED.pem}", encoding="utf-8-sig", newline="\r\n")
    report = chromatell.check(FROM_AI, trust_anchors=path)
    assert (report["verdict"], report["score"]) == ("declared", None)
    assert report["provenance"]["signature"] == "trusted"
    assert report["model"] != chromatell.check(FROM_AI)["model"]
