import numpy as np
import pytest
from PIL import Image

from tests.support.pictures import photo

pytestmark = pytest.mark.long


@pytest.fixture(autouse=True)
def _needs_the_lab_extra():
    pytest.importorskip("transformers")


@pytest.mark.parametrize("side", [64, 300])
def test_upsampling_leaves_a_peak_in_autogans_spectrum_at_any_size(side):
    from chromatell_lab.paper.rivals.autogan import spectrum

    plain = photo().resize((side // 4, side // 4)).resize((side, side), Image.Resampling.BICUBIC)
    checkerboard = 9 * (np.indices((side, side)).sum(axis=0) % 2)[..., None]
    marked = Image.fromarray((np.asarray(plain) + checkerboard).clip(0, 255).astype(np.uint8))
    assert spectrum(plain)[64, 64].max() < 0.5
    assert spectrum(marked)[64, 64].tolist() == [1, 1, 1]


def test_fakespotter_counts_the_neurons_over_each_layers_threshold():
    from chromatell_lab.paper.rivals.fakespotter import firing_counts

    layers = [np.array([[0, 2, 3], [0, 0, 1]]), np.array([[5, 7], [7, 7]])]
    assert firing_counts(layers, [1, 6]).tolist() == [[2, 1], [0, 2]]
