import numpy as np
import pytest

from chromatell_lab import fit
from chromatell_lab.fit import Fitter, Kernel
from chromatell_lab.table import Features
from tests.support.tables import table_of

KERNELS = [Kernel(c=10, gamma=1)]
ROWS = np.arange(480)
BLOCKS = {"first": slice(0, 10), "second": slice(10, 20)}
BOTH = {"first": 1, "second": 1}


def accuracy(margins, table):
    return np.mean((margins > 0) == table.generated)


def test_what_tells_only_the_origin_earns_nothing_out_of_fold(tmp_path):
    rng = np.random.default_rng(0)
    origin = ROWS // 8
    matrix = rng.normal(size=(60, 20))[origin] + rng.normal(0, 0.01, (480, 20))
    table = table_of(origin % 2 == 1, origin=origin)
    fitter = Fitter(table, Features(matrix, BLOCKS), tmp_path)
    [svm] = fitter.fit(ROWS, BOTH, KERNELS)
    assert accuracy(svm.margins(matrix), table) == 1
    assert accuracy(fitter.out_of_fold(ROWS, ROWS, BOTH, KERNELS)[0], table) < 0.7


@pytest.fixture
def ring():
    """Only the first block tells the label, and no line separates it."""
    matrix = np.random.default_rng(0).normal(size=(480, 20))
    return table_of(np.linalg.norm(matrix[:, :10], axis=1) > 3.05), Features(matrix, BLOCKS)


def test_only_the_blocks_that_have_weight_are_used(ring, tmp_path):
    fitter = Fitter(*ring, tmp_path)
    first, second = (fitter.out_of_fold(ROWS, ROWS, {name: 1}, KERNELS)[0] for name in BLOCKS)
    assert accuracy(second, ring[0]) < 0.6 < 0.85 < accuracy(first, ring[0])


def test_finished_folds_are_not_fitted_again_unless_the_labels_change(ring, tmp_path, monkeypatch):
    table, features = ring
    margins = Fitter(table, features, tmp_path).out_of_fold(ROWS, ROWS, BOTH, KERNELS)
    monkeypatch.delattr(fit, "fit_svms")
    np.testing.assert_array_equal(
        Fitter(table, features, tmp_path).out_of_fold(ROWS, ROWS, BOTH, KERNELS), margins
    )
    with pytest.raises(NameError):
        Fitter(table_of(~table.generated), features, tmp_path).out_of_fold(ROWS, ROWS, BOTH, KERNELS)


def test_originals_and_unscorable_rows_are_not_fitted_to(ring, tmp_path):
    table = table_of(
        ring[0].generated, treatment=np.where(ROWS < 100, "original", "plain"), is_scorable=ROWS < 400
    )
    assert sorted(Fitter(table, ring[1], tmp_path).renditions) == list(range(100, 400))
