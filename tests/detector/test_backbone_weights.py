import hashlib
import json
import re

import numpy as np
import pytest

from chromatell.backbone import weights
from chromatell.errors import SetupError
from chromatell_lab.rig.service import run_command
from tests.support.pictures import camera_jpeg

HUB_PATH = f"/{weights.NAME}/resolve/{weights._REVISION}/model.safetensors"
TENSOR = np.arange(6, dtype="<f4").reshape(2, 3)


@pytest.fixture
def checkpoint(monkeypatch):
    """A small file with the real one's layout: contents, a text encoder, the image encoder and its head."""
    entries = {
        "text_model.weight": {"shape": [25], "data_offsets": [0, 100]},
        "vision_model.encoder.weight": {"shape": [2, 3], "data_offsets": [100, 124]},
        "vision_model.head.weight": {"shape": [2], "data_offsets": [124, 132]},
    }
    table = json.dumps(entries).encode()
    contents = len(table).to_bytes(8, "little") + table
    monkeypatch.setattr(weights, "_CONTENTS", range(len(contents)))
    monkeypatch.setattr(weights, "_ENCODER", range(len(contents) + 100, len(contents) + 124))
    monkeypatch.setattr(weights, "_SHA256", hashlib.sha256(contents + TENSOR.tobytes()).hexdigest())
    monkeypatch.delenv(weights.FOLDER_VARIABLE, raising=False)
    return contents + b"t" * 100 + TENSOR.tobytes() + b"h" * 8


@pytest.fixture
def offer(host, monkeypatch):
    """Put a file on a stand-in hub. Gives the list of the parts sent."""
    monkeypatch.setenv("HF_ENDPOINT", host.url)

    def offer(file):
        sent = []

        def answer(handler):
            first, last = map(int, re.findall(r"\d+", handler.headers["Range"]))
            sent.append(file[first : last + 1])
            handler.send_response(206)
            handler.end_headers()
            handler.wfile.write(sent[-1])

        host.route(HUB_PATH, answer)
        return sent

    return offer


def assert_is_the_encoder(tensors):
    assert list(tensors) == ["encoder.weight"]
    np.testing.assert_array_equal(tensors["encoder.weight"], TENSOR)


@pytest.mark.parametrize("missing", [10_000, 50, 24, 5, 0])
def test_only_the_missing_part_of_the_image_encoder_is_downloaded(checkpoint, offer, tmp_path, missing):
    sent = offer(checkpoint)
    needed = checkpoint[: len(weights._CONTENTS)] + TENSOR.tobytes()
    held = max(0, len(needed) - missing)
    (tmp_path / "part").write_bytes(needed[:held])
    assert_is_the_encoder(weights.read_weights(tmp_path / "part"))
    assert b"".join(sent) == needed[held:]
    assert not (tmp_path / "part").exists()


def test_a_wrong_download_is_refused_and_not_kept(checkpoint, offer, tmp_path):
    offer(checkpoint.replace(TENSOR.tobytes(), bytes(24)))
    with pytest.raises(SetupError, match="checksum"):
        weights.read_weights(tmp_path / "part")
    offer(checkpoint)
    assert_is_the_encoder(weights.read_weights(tmp_path / "part"))


def test_a_named_folder_takes_the_hubs_place(checkpoint, offer, tmp_path, monkeypatch):
    sent = offer(checkpoint)
    monkeypatch.setenv(weights.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(SetupError, match="No such file"):
        weights.read_weights(tmp_path / "part")
    (tmp_path / "model.safetensors").write_bytes(checkpoint)
    assert_is_the_encoder(weights.read_weights(tmp_path / "part"))
    assert sent == []


@pytest.mark.parametrize("command", ["check", "serve"])
def test_without_the_backbone_there_is_no_verdict_and_the_setting_is_named(
    host, tmp_path, monkeypatch, command
):
    monkeypatch.setenv("HF_ENDPOINT", host.url)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (tmp_path / "photo.jpg").write_bytes(camera_jpeg(1))
    done = run_command(
        command, tmp_path / "photo.jpg" if command == "check" else "--port=0", data_dir=tmp_path
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert "status 404" in done.stderr
    assert "CHROMATELL_BACKBONE_DIR" in done.stderr
    assert "Traceback" not in done.stderr
