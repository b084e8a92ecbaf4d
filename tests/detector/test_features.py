from itertools import combinations

import numpy as np
import pytest
import pywt
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import correlate2d
from scipy.stats import kurtosis, pearsonr
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from chromatell.decode import Picture
from chromatell.features.extract import FeatureSettings, extract
from chromatell.features.transformers import FidFeatures, SpectralFeatures
from tests.support.pictures import picture


def reference_fid(pixels, wavelet, fncc):
    """The paper's steps, one at a time."""
    channels = []
    for index in range(3):
        approximation, details = pywt.dwt2(pixels[..., index].astype(float), wavelet)
        channels.append([approximation, *details])
    features = []
    for first, second in combinations(channels, 2):
        if fncc == "matrix":
            matrix = [[pearsonr(a.ravel(), b.ravel()).statistic for b in second] for a in first]
        else:
            a, b = (bands[3] - bands[3].mean() for bands in (first, second))
            matrix = correlate2d(a, b) / np.sqrt((a**2).sum() * (b**2).sum())
        features.append(kurtosis(matrix, axis=None, fisher=False))
    return features


@given(
    st.integers(0, 1000),
    st.tuples(st.integers(12, 41), st.integers(12, 41)),
    st.sampled_from(["haar", "db2", "sym4"]),
    st.sampled_from(["matrix", "map"]),
)
def test_fid_features_are_the_papers(seed, size, wavelet, fncc):
    pixels = np.asarray(picture(seed, generated=True, size=size))
    [features] = FidFeatures(wavelet, fncc).fit_transform([pixels])
    np.testing.assert_allclose(features, reference_fid(pixels, wavelet, fncc), rtol=1e-9)


@pytest.mark.parametrize(
    "transformer", [FidFeatures(), FidFeatures(fncc="map"), SpectralFeatures()], ids=repr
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
