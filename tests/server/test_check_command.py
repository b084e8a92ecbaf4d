import json

from chromatell_lab.rig.service import run_command
from tests.support.credentials import GENERATED
from tests.support.pictures import camera_jpeg, generated_jpeg


def test_folders_files_and_urls_go_on_after_an_error(tmp_path, host, model_path):
    (tmp_path / "album/trip").mkdir(parents=True)
    (tmp_path / "bare").mkdir()
    (tmp_path / "album/a.jpg").write_bytes(b"")
    (tmp_path / "album/trip/B.JPG").write_bytes(generated_jpeg(1))
    (tmp_path / "album/._a.jpg").write_bytes(b"resource fork")
    (tmp_path / "album/notes.txt").write_text("notes")
    url = host.add("/image", camera_jpeg(1)) + "?" + "x" * 500
    inputs = [tmp_path / "album", tmp_path / "gone.png", tmp_path / "bare", url]

    done = run_command("check", *inputs, "--json", model=model_path, fetch_allow="127.0.0.1")

    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(line["input"], line.get("verdict") or line["error"]["code"]) for line in lines] == [
        (f"{tmp_path}/album/a.jpg", "empty"),
        (f"{tmp_path}/album/trip/B.JPG", "likely"),
        (f"{tmp_path}/gone.png", "unreadable"),
        (f"{tmp_path}/bare", "no_images"),
        (url, "no_signs"),
    ]
    assert (done.returncode, done.stderr) == (1, "")


def test_plain_output_gives_the_verdict_and_its_reasons(tmp_path, model_path):
    (tmp_path / "a").write_bytes(generated_jpeg(1))
    done = run_command("check", tmp_path / "a", "--model", model_path)
    assert done.returncode == 0
    assert done.stdout.startswith(f"{tmp_path}/a: Likely AI (pixel score 0.")
    assert "wrongly flags about 1 in 1,000" in done.stdout


def test_a_signer_is_named_only_with_trust_anchors(tmp_path, authority):
    (tmp_path / "a").write_bytes(authority.sign(camera_jpeg(1), GENERATED))
    (tmp_path / "anchors.pem").write_text(authority.pem)
    assert ": Unverified AI label (" in run_command("check", tmp_path / "a").stdout
    trusting = run_command("check", tmp_path / "a", trust_anchors=tmp_path / "anchors.pem")
    assert ": Labelled AI by Example Labs (" in trusting.stdout
