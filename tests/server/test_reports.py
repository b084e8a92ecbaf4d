from hashlib import sha256

import pytest

from tests.browser.dashboard import decide
from tests.support.pictures import camera_jpeg, generated_jpeg


def report(service, image=None, **fields):
    parts = {name: (None, value) for name, value in fields.items()}
    return service.post("/v1/reports", files=parts | ({"image": ("a.jpg", image)} if image else {}))


def test_a_reported_image_that_was_not_flagged_can_be_confirmed(service, host):
    url = host.add("/missed", camera_jpeg(300))
    [before] = service.check(url)
    assert (before["review"], before["badge"]["tone"]) == (None, "quiet")
    assert report(service, sha256=before["sha256"], url=url).json() == {"status": "received"}
    decide(service, before["sha256"], "ai")
    [after] = service.check(url, wait=0)
    assert (after["verdict"], after["review"]["decision"], after["badge"]["tone"]) == (
        "no_signs",
        "ai",
        "alert",
    )
    assert set(after["review"]) == {"decision", "time"}


def test_an_uploads_pixels_are_kept_only_once_it_is_reported(service):
    data, admin = generated_jpeg(301), service.moderator()
    digest = service.post("/v1/images", data=data).json()["sha256"]
    assert admin.page(f"/admin/images/{digest}/preview").status_code == 404
    assert report(service, data, sha256=digest).ok
    assert admin.page(f"/admin/images/{digest}/preview").headers["Content-Type"] == "image/jpeg"
    decide(service, digest, "not_ai")
    badge = service.post("/v1/images", data=data).json()["badge"]
    assert (badge["tone"], badge["text"]) == ("quiet", "Cleared by a reviewer")


def test_other_pixels_cannot_be_attached_to_a_hash(service, host):
    admin, other = service.moderator(), camera_jpeg(303)
    unknown = sha256(camera_jpeg(302)).hexdigest()
    for answer in (
        report(service, other, sha256=unknown),
        report(service, sha256=unknown, url=host.add("/x", other)),
    ):
        assert (answer.status_code, answer.json()["error"]["code"]) == (422, "hash_mismatch")
    assert {admin.page(f"/admin/images/{d}").status_code for d in (unknown, sha256(other).hexdigest())} == {
        404
    }

    flagged = service.post("/v1/images", data=generated_jpeg(302)).json()["sha256"]
    assert report(service, sha256=flagged, url=host.add("/forged", other)).ok
    assert "/forged" not in admin.page(f"/admin/images/{flagged}").text
    assert admin.page(f"/admin/images/{flagged}/preview").status_code == 404


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"url": "nowhere"}, "sha256: Field required"),
        ({"sha256": "abc", "url": "nowhere"}, "sha256: "),
        ({"sha256": "a" * 64}, "either `url` or a file"),
        ({"sha256": "a" * 64, "url": "nowhere", "image": b"x"}, "either `url` or a file"),
        ({"sha256": "a" * 64, "url": "nowhere", "note": "n" * 1001}, "note: "),
    ],
)
def test_a_bad_report_says_what_is_wrong(service, fields, cause):
    answer = report(service, **fields)
    assert answer.status_code == 400
    assert cause in answer.json()["error"]["message"]
