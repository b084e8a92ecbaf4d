import io

import numpy as np
import pytest

from chromatell import model as model_module
from chromatell.errors import SetupError
from chromatell.files import SHIPPED_MODEL
from chromatell.model import read_model


def test_the_shipped_model_is_small_and_set_for_one_percent_false_alarms():
    model, _ = read_model(SHIPPED_MODEL)
    assert SHIPPED_MODEL.stat().st_size < 40e6
    assert model.training["real_images"] > 5000
    for band in model.bands:
        assert band.lower < band.upper
        assert band.false_alarm_rate <= (0.02 if band.subject == "artwork" else 0.01)
        assert band.false_alarm_rate < band.recall


def test_a_model_is_the_same_after_saving(model_path, tmp_path):
    model, _ = read_model(model_path)
    (tmp_path / "copy.npz").write_bytes(model.to_bytes())
    copy, _ = read_model(tmp_path / "copy.npz")
    rows = np.random.default_rng(0).normal(model.svm.mean, model.svm.deviation, (5, len(model.svm.mean)))
    assert (copy.features, copy.bands, copy.training) == (model.features, model.bands, model.training)
    np.testing.assert_array_equal(copy.scores(rows), model.scores(rows))


def test_different_models_have_different_versions(model_path):
    assert read_model(model_path)[1] != read_model(SHIPPED_MODEL)[1]


def pickled():
    file = io.BytesIO()
    np.savez(file, header=np.array([{"format": 1}], dtype=object))
    return file.getvalue()


@pytest.mark.parametrize("data", [b"", b"text", b"PK\3\4", pickled()], ids=["empty", "text", "cut", "pickle"])
def test_other_files_are_refused(data, tmp_path):
    (tmp_path / "model.npz").write_bytes(data)
    with pytest.raises(SetupError, match="not a model"):
        read_model(tmp_path / "model.npz")


def test_a_later_format_is_refused_by_name(model_path, tmp_path, monkeypatch):
    model, _ = read_model(model_path)
    with monkeypatch.context() as patch:
        patch.setattr(model_module, "FORMAT_VERSION", 99)
        (tmp_path / "model.npz").write_bytes(model.to_bytes())
    with pytest.raises(SetupError, match="format 99"):
        read_model(tmp_path / "model.npz")
