import numpy as np
import pytest

from chromatell.model import band_for
from chromatell_lab.fit_subjects import fit_subjects
from chromatell_lab.table import Features
from chromatell_lab.thresholds import SUBJECT_RATES, set_bands
from tests.support.tables import table_of

RNG = np.random.default_rng(0)
GENERATED, LARGE, SPECIAL = RNG.random((3, 20_000)) < [[0.5], [0.5], [0.2]]
SCORES = RNG.normal(0.3 + 0.1 * GENERATED + 0.1 * LARGE + 0.15 * SPECIAL, 0.1)
SIDES = np.where(LARGE, 700, 100)


def flagged_by(bands, subjects):
    return np.greater(SCORES, [band_for(bands, *row).upper for row in zip(subjects, SIDES, strict=True)])


def test_each_subject_and_size_meets_its_own_aim():
    subjects = np.where(SPECIAL, "artwork", "other")
    bands = set_bands(table_of(GENERATED, short_side=SIDES), SCORES, subjects)
    assert [band.min_side for band in bands] == [96, 640, 96, 640]
    flagged = flagged_by(bands, subjects)
    for band in bands:
        rows = (subjects == band.subject) & (np.equal(LARGE, band.min_side == 640))
        assert band.false_alarm_rate == flagged[rows & ~GENERATED].mean()
        assert 0.4 < band.false_alarm_rate / SUBJECT_RATES[band.subject] <= 1
        assert np.mean(SCORES[rows & GENERATED] < band.lower) == pytest.approx(0.1, abs=0.002)
    assert band_for(bands, "face", 700) == band_for(bands, "other", 700)


@pytest.mark.parametrize(
    ("column", "values", "limit"),
    [
        ("treatment", ("original", "plain"), 0.01),
        ("is_face", (True, False), 0.01),
        ("kind", ("memes", "photos"), 0.02),
    ],
)
def test_limits_hold_for_images_that_score_high_and_pass_for_others(column, values, limit):
    table = table_of(GENERATED, short_side=SIDES, **{column: np.where(SPECIAL, *values)})
    subjects = np.full(len(table), "other")
    assert (
        limit / 2
        < flagged_by(set_bands(table, SCORES, subjects), subjects)[SPECIAL & ~GENERATED].mean()
        <= limit
    )


@pytest.mark.parametrize(
    "present", [["other"], ["other", "face"], ["other", "artwork"], ["other", "face", "artwork"]]
)
def test_the_subjects_that_the_sources_name_are_learnt(present):
    index = np.arange(300) % len(present)
    truth = np.take(present, index)
    features = Features(np.random.default_rng(0).normal(5 + np.eye(3)[index], 0.1), {})
    kind = np.where(truth == "artwork", "hand-made art", "other photos")
    table = table_of([False] * 300, is_face=truth == "face", kind=kind)
    assert features.subjects(fit_subjects(table, features, table.is_scorable)).tolist() == truth.tolist()
