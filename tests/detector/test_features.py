from typing import get_args

import numpy as np
import pytest
import pywt
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from chromatell.decode import Picture
from chromatell.features.extract import FEATURE_SETS, FeatureSettings, extract
from chromatell.features.fid import Fncc, sub_bands
from chromatell.features.transformers import FidFeatures, SpectralFeatures
from chromatell.files import SHIPPED_MODEL
from chromatell.model import read_model
from chromatell_lab.bench.reference import reference_fid
from tests.support.pictures import picture


@given(
    st.integers(0, 1000),
    st.tuples(st.integers(12, 41), st.integers(12, 41)),
    st.sampled_from(["haar", "db2", "sym4"]),
    st.sampled_from(get_args(Fncc)),
    st.sampled_from([1, 2]),
)
@pytest.mark.filterwarnings("ignore:Level value")
def test_fid_features_are_the_papers(seed, size, wavelet, fncc, level):
    pixels = np.asarray(picture(seed, generated=True, size=size))
    [features] = FidFeatures(wavelet, fncc, level).fit_transform([pixels])
    np.testing.assert_allclose(features, reference_fid(pixels, wavelet, fncc, level), rtol=1e-4)


@pytest.mark.parametrize("wavelet", ["haar", "db4"])
def test_the_sub_bands_are_pywavelets_to_the_last_bit(wavelet):
    pixels = np.asarray(picture(1, generated=True, size=(75, 64)))
    approximation, details = pywt.dwt2(np.moveaxis(pixels, -1, 0).astype(float), wavelet)
    np.testing.assert_array_equal(sub_bands(pixels, wavelet), [approximation, *details])


def test_a_maps_kurtosis_grows_with_the_area():
    small, large = FidFeatures().transform(picture(1, False, (side, side)) for side in (128, 512))
    np.testing.assert_allclose(large / small, 16, rtol=0.25)


def test_training_keeps_the_shipped_models_features_unless_asked_for_the_papers():
    assert FEATURE_SETS["all"] == read_model(SHIPPED_MODEL)[0].features
    image = picture(1, generated=True, size=(256, 256))
    [row] = extract(Picture(image), FEATURE_SETS["paper"]).values()
    np.testing.assert_allclose(np.expm1(row), FidFeatures().transform([image])[0])


@pytest.mark.parametrize(("setting", "message"), [({"fncc": "maps"}, "one of"), ({"level": 0}, "1 or more")])
def test_a_wrong_setting_is_named(setting, message):
    with pytest.raises(ValueError, match=message):
        FidFeatures(**setting).transform([picture(1, generated=True)])


@pytest.mark.parametrize(
    "transformer", [FidFeatures(), FidFeatures(fncc="matrix"), SpectralFeatures()], ids=repr
)
def test_a_transformer_separates_the_two_kinds_in_a_grid_search(transformer):
    labels = [False, True] * 15
    images = [picture(seed, label, size=(64, 64)) for seed, label in enumerate(labels)]
    pipeline = make_pipeline(transformer, StandardScaler(), SVC())
    grid = {f"{pipeline.steps[0][0]}__wavelet": ["haar", "db2"]}
    assert GridSearchCV(pipeline, grid, cv=3).fit(images, labels).best_score_ > 0.9


@pytest.mark.parametrize("levels", [1, 2, 3, 4])
def test_the_number_of_spectral_features_is_as_documented(levels):
    assert SpectralFeatures(levels=levels).transform([picture(1, True)]).shape == (1, 132 * levels - 9)


def test_spectral_features_do_not_see_mirroring():
    pixels = np.asarray(picture(1, generated=True, size=(128, 96)))
    upright, mirrored, flipped = SpectralFeatures().transform([pixels, pixels[:, ::-1], pixels[::-1]])
    np.testing.assert_allclose(mirrored, upright, atol=1e-3)
    np.testing.assert_allclose(flipped, upright, atol=1e-3)


def test_an_image_without_three_channels_is_refused():
    with pytest.raises(ValueError, match="RGB"):
        FidFeatures().transform([np.zeros((64, 64))])


@given(st.integers(96, 1300), st.integers(96, 1300), st.sampled_from(["RGB", "L", "1", "plain"]))
@pytest.mark.filterwarnings("error")
def test_any_shape_and_palette_gives_a_full_finite_row(width, height, mode):
    image = picture(1, generated=False, size=(96, 96)).resize((width, height), 0)
    image = image.point(lambda _: 200) if mode == "plain" else image.convert(mode).convert("RGB")
    row = np.concatenate(list(extract(Picture(image), FeatureSettings(backbone=False)).values()))
    assert row.shape == (777,)
    assert np.isfinite(row).all()
