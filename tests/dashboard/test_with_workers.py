import io
import re
import zipfile

import pytest
from PIL import Image

from chromatell.decode import decode
from chromatell.files import sha256_of
from chromatell_lab.corpus import read_sources
from chromatell_lab.rig.service import Service, run_command, wait_until
from chromatell_store.likeness import MAX_DISTANCE
from chromatell_worker.examine import perceptual_hash
from tests.dashboard.landscapes import landscape
from tests.dashboard.made_up import everything_in, listed
from tests.support.labels import MADE_BY_AI
from tests.support.pictures import camera_jpeg, encoded, generated_jpeg, photo, picture


@pytest.fixture
def admin(service):
    with service.moderator() as person:
        yield person


def figures(admin):
    page = admin.page("/admin/overview", days=1).text
    return dict(re.findall(r'<dt>([^<]+)</dt><dd class="value">([^<]+)', page))


@pytest.mark.parametrize("backend", ["postgresql", pytest.param("sqlite", marks=pytest.mark.long)])
def test_a_decision_outlives_a_flush_a_restart_and_a_new_model(
    database, database_url, redis, redis_url, model_path, authority, host, tmp_path
):
    settings = {"database_url": database_url.render_as_string(False), "redis_url": redis_url}
    settings |= {"api_key": "key", "admin_password": "password", "fetch_allow": "127.0.0.1/32"}
    flagged, plain = host.add("/1", generated_jpeg(400)), host.add("/plain-path", camera_jpeg(400))
    with Service(tmp_path, model=model_path, **settings) as service, service.moderator() as admin:
        before, ignored, failed = service.check(f"{flagged}?sig=secret", plain, f"{host.url}/missing")
        service.check(plain)  # A poll is no new check.
        admin.decide("overturn", admin.look_at(before["sha256"]))
        wait_until(lambda: figures(admin)["Checks"] == "3" and figures(admin)["Queue wait"].endswith("ms"))
        assert {"Flags": "1", "Overturned": "100%", "Live workers": "1"}.items() <= figures(admin).items()
        assert f"<code>{failed['error']['code']}</code>" in admin.page("/admin/overview").text
        redis.flushall()
        assert service.check(flagged)[0]["review"]["decision"] == "not_ai"
    for trace in (ignored["sha256"], "plain-path", "secret"):
        assert trace not in everything_in(database) + service.output

    anchors = tmp_path / "anchors.pem"  # They are part of a model's version.
    anchors.write_text(authority.pem)
    with Service(tmp_path, model=model_path, trust_anchors=anchors, **settings) as service:
        [after] = service.check(flagged)
    assert after["model"] != before["model"]
    assert (after["verdict"], after["badge"]["text"]) == ("likely", "Cleared by a reviewer")


def test_resized_and_recompressed_copies_hash_alike_and_other_pictures_do_not():
    pictures = [photo("china.jpg"), photo("flower.jpg"), landscape(1, (640, 480)), landscape(2, (640, 480))]
    hashes = [perceptual_hash(decode(encoded(image, "PNG"))) for image in pictures]
    for index, image in enumerate(pictures):
        copy = perceptual_hash(decode(encoded(image.reduce(3), "WEBP", quality=50)))
        assert [i for i, other in enumerate(hashes) if (copy ^ other).bit_count() <= MAX_DISTANCE] == [index]


def test_copies_share_a_card_and_a_dropped_picture_finds_them(service, admin, host):
    scene = landscape(3, (640, 480))
    copies = [host.add(f"/{n}", encoded(scene.reduce(n), xmp=MADE_BY_AI, quality=95 // n)) for n in (1, 2)]
    hashes = {result["sha256"] for result in service.check(*copies)}
    assert len(hashes & set(listed(admin.page("/admin", verdict="declared")))) == 1
    dropped = encoded(scene.reduce(3), "PNG")
    assert set(listed(admin.submit("/admin/search", files={"image": ("a.png", dropped)}))) == hashes
    assert admin.page(f"/admin/images/{sha256_of(dropped)}").status_code == 404
    assert "not a JPEG" in admin.submit("/admin/search", files={"image": ("a.txt", b"words")}).text


def test_an_images_page_shows_only_what_was_stored(service, admin, host):
    exif = Image.Exif()
    exif[0x0110] = "<Camera>"
    data = encoded(picture(401, generated=True), quality=88, exif=exif)
    [result] = service.check(host.add("/page", data))
    page = admin.page(f"/admin/images/{result['sha256']}")
    sources = re.findall(r'<img src="(/admin[^"]+)"', page.text)
    assert [source.rpartition("/")[2] for source in sources] == ["preview", "crop", "bands", "rg", "rb", "gb"]
    for source in sources:
        assert not Image.open(io.BytesIO(admin.page(source).content)).getexif()
    assert host.hits["/page"] == 1
    assert "&lt;Camera&gt;" in page.text
    assert "Known generated" in page.text
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]


def test_a_deleted_image_is_judged_afresh(service, admin, host):
    url = host.add("/deleted", generated_jpeg(402))
    sha256 = service.check(url)[0]["sha256"]
    admin.decide("overturn", admin.look_at(sha256))
    admin.submit(f"/admin/images/{sha256}/delete")
    assert service.check(url)[0]["review"] is None
    assert host.hits["/deleted"] == 2


def test_a_check_by_hand_goes_on_past_bad_input_and_keeps_only_on_request(admin, host):
    plain, large = camera_jpeg(403), generated_jpeg(403) + bytes(2 << 20)
    files = [("files", (name, data)) for name, data in [("<a>.jpg", plain), ("b.jpg", large), ("c.jpg", b"")]]
    page = admin.submit("/admin/check", files, urls=f"{host.add('/1', generated_jpeg(404))}\r\nnonsense").text
    assert re.findall(r'data-tone="\w+">([^<]+)', page) == ["Likely AI", "No signs of AI", "Likely AI"]
    assert page.count('role="alert"') == 2
    assert "&lt;a&gt;.jpg" in page
    assert admin.page(f"/admin/images/{sha256_of(plain)}").status_code == 404
    admin.submit("/admin/check", files[:1], keep="on")
    assert admin.page(f"/admin/images/{sha256_of(plain)}/preview").ok

    too_many = admin.submit("/admin/check", urls=" ".join(f"{host.url}/{n}" for n in range(101)))
    assert (too_many.status_code, f"{host.url}/100</textarea>" in too_many.text) == (400, True)


@pytest.fixture
def reviewed(service, admin, host, tmp_path):
    """The unzipped export, and the hashes of a confirmed, an overturned and a skipped image."""
    results = service.check(*(host.add(f"/{seed}", generated_jpeg(seed)) for seed in (405, 406, 407)))
    hashes = [result["sha256"] for result in results]
    for action, sha256 in zip(("confirm", "overturn", "skip"), hashes, strict=True):
        admin.decide(action, admin.look_at(sha256))
    zipfile.ZipFile(io.BytesIO(admin.page("/admin/training.zip").content)).extractall(tmp_path / "reviewed")
    return tmp_path / "reviewed", *hashes


def test_the_reviewed_images_are_read_under_the_reviewers_labels(reviewed):
    folder, confirmed, overturned, skipped = reviewed
    labels = {
        file.stem: source.generated for source in read_sources("train", [folder]) for file in source.files
    }
    assert (labels[confirmed], labels[overturned], skipped in labels) == (True, False, False)


@pytest.mark.long
def test_train_takes_the_reviewed_images_beside_a_corpus(reviewed, corpus, model_path, tmp_path):
    options = ["--features=spectral", "--out", tmp_path / "mine.npz", "--cache", model_path.parent]
    training = run_command("train", corpus, reviewed[0], *options)
    assert training.returncode == 0, training.stderr
