import numpy as np
import pytest

from chromatell.model import Band
from chromatell_lab.figures import Outcomes
from tests.support.tables import table_of

BANDS = [Band("other", 96, 0.1, 0.96)]


def figures_of(table, scores):
    return Outcomes(table, np.asarray(scores), ["other"] * len(table), BANDS).figures(
        "images", "all", np.ones(len(table), bool)
    )


def test_figures_by_hand():
    figures = figures_of(table_of(np.arange(104) >= 100), [*np.arange(100) / 100, 0.495, 0.975, 0.985, 0.995])
    assert figures.auc.value == pytest.approx((50 + 98 + 99 + 100) / 400)
    shares = (figures.recall_at_1_percent, figures.real_flagged, figures.generated_flagged)
    assert [share.value for share in shares] == [0.5, 0.03, 0.75]
    assert all(share.low < share.value < share.high for share in shares)


def test_what_cannot_be_judged_is_not_flagged():
    table = table_of(
        [True] * 4, is_scorable=[False, True, True, True], is_degraded=[False, True, False, False]
    )
    figures = figures_of(table, [1, 1, 1, 1])
    assert (figures.generated_flagged.value, figures.real_flagged, figures.auc) == (0.5, None, None)


def test_an_interval_is_wide_where_one_origin_makes_the_errors():
    scores = np.arange(2000) < 200
    spread, together = (
        figures_of(table_of([False] * 2000, origin=origin), scores).real_flagged
        for origin in (np.arange(2000) % 10, np.arange(2000) // 200)
    )
    assert spread.value == together.value == 0.1
    assert spread.high < 0.12 < 0.25 < together.high
