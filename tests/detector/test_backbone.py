import json

import numpy as np
import pytest
from PIL import ImageOps
from scipy.special import ndtr, softmax
from scipy.stats import zscore

import chromatell
from chromatell.backbone.encoder import prepare_graph
from chromatell.backbone.graph import encoder_graph
from chromatell.backbone.weights import read_weights
from chromatell.decode import Picture
from chromatell.features.extract import FeatureSettings, extract
from chromatell_lab.rig.service import run_command
from tests.support.pictures import encoded, photo


def test_a_mirror_image_has_the_same_features():
    upright, mirrored = (
        extract(Picture(image), FeatureSettings()) for image in (photo(), ImageOps.mirror(photo()))
    )
    assert upright["backbone"].shape == (12 * 768,)
    np.testing.assert_allclose(mirrored["backbone"], upright["backbone"], atol=1e-6)


@pytest.mark.parametrize(
    "saved",
    [
        lambda image: encoded(image, quality=85),
        lambda image: encoded(image, "WEBP", quality=85),
        lambda image: encoded(ImageOps.mirror(image), "PNG"),
    ],
    ids=["JPEG", "WebP", "mirrored"],
)
@pytest.mark.parametrize("name", ["china.jpg", "flower.jpg"])
def test_the_shipped_model_gives_a_photo_nearly_one_score_however_it_is_saved(name, saved):
    lossless, other = (chromatell.check(data) for data in (encoded(photo(name), "PNG"), saved(photo(name))))
    assert other["score"] == pytest.approx(lossless["score"], abs=0.08)
    assert "likely" not in (lossless["verdict"], other["verdict"])


def test_a_grey_photo_is_scored_alike_with_one_channel_or_three_and_is_not_flagged():
    one, three = (
        chromatell.check(encoded(photo().convert("L").convert(mode), "PNG")) for mode in ("L", "RGB")
    )
    assert one["score"] == three["score"]
    assert one["verdict"] != "likely"


def test_the_runtime_makes_no_identifier_for_its_telemetry(tmp_path, monkeypatch):
    (tmp_path / "photo.png").write_bytes(encoded(photo(), "PNG"))
    (tmp_path / ".cache").mkdir()
    (tmp_path / ".cache/chromatell").symlink_to(prepare_graph(160).parent)
    for name in ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert run_command("check", tmp_path / "photo.png").returncode == 0
    assert [path.name for path in (tmp_path / ".cache").iterdir()] == ["chromatell"]


def reference_tokens(weights, pixels):
    """The published architecture, step by step in floating point, at its own size of 224 px."""

    def linear(rows, name):
        return rows @ weights[f"{name}.weight"].reshape(-1, rows.shape[1]).T + weights[f"{name}.bias"]

    def normalised(rows, name):
        return zscore(rows, axis=1) * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    patches = pixels.reshape(14, 16, 14, 16, 3).transpose(0, 2, 4, 1, 3).reshape(196, -1)
    tokens = linear(patches, "embeddings.patch_embedding") + weights["embeddings.position_embedding.weight"]
    for layer in (f"encoder.layers.{index}" for index in range(12)):
        rows = normalised(tokens, f"{layer}.layer_norm1")
        q, k, v = (
            linear(rows, f"{layer}.self_attn.{part}_proj").reshape(196, 12, 64).swapaxes(0, 1)
            for part in "qkv"
        )
        attended = (softmax(q @ k.swapaxes(1, 2) / 8, axis=2) @ v).swapaxes(0, 1).reshape(196, -1)
        tokens = tokens + linear(attended, f"{layer}.self_attn.out_proj")
        hidden = linear(normalised(tokens, f"{layer}.layer_norm2"), f"{layer}.mlp.fc1")
        tokens = tokens + linear(hidden * ndtr(hidden), f"{layer}.mlp.fc2")
        yield zscore(tokens, axis=1)


@pytest.mark.long
@pytest.mark.timeout(900)
def test_the_8_bit_graph_agrees_with_floating_point(tmp_path, monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    weights = read_weights(tmp_path / "part")
    pixels = np.asarray(ImageOps.fit(photo(), (224, 224)), np.float32) / 127.5 - 1
    [layers] = onnxruntime.InferenceSession(encoder_graph(weights, 224)).run(None, {"pixels": pixels})
    for tokens, expected in zip(layers, reference_tokens(weights, pixels), strict=True):
        assert np.corrcoef(tokens.mean(axis=0), expected.mean(axis=0))[0, 1] > 0.99


def scores_of(files, **settings):
    done = run_command("check", "--json", *files, **settings)
    assert done.returncode == 0, done.stderr
    return [json.loads(line)["score"] for line in done.stdout.splitlines()]


@pytest.mark.long
@pytest.mark.timeout(900)
def test_a_named_provider_scores_in_floating_point_and_nearly_alike(tmp_path):
    files = [tmp_path / name for name in ("china.jpg", "flower.jpg")]
    for file in files:
        file.write_bytes(encoded(photo(file.name)))
    eight_bit, floating = scores_of(files), scores_of(files, onnx_provider="CPUExecutionProvider")
    assert floating != eight_bit
    assert floating == pytest.approx(eight_bit, abs=0.05)


def test_a_provider_that_is_not_on_offer_is_named(tmp_path):
    done = run_command("check", tmp_path, onnx_provider="NoSuchExecutionProvider")
    assert done.returncode == 1
    assert "CHROMATELL_ONNX_PROVIDER: this ONNX Runtime offers only" in done.stderr
