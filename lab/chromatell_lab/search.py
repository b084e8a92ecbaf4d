"""Choose the SVM's settings, and measure what each block of features adds, out of fold on a sample."""

from dataclasses import dataclass
from itertools import product

from sklearn.metrics import roc_auc_score
from tqdm import tqdm

from chromatell.features.extract import BACKBONE
from chromatell_lab.fit import BlockWeights, Fitter, Kernel
from chromatell_lab.table import Table

KERNELS = [Kernel(c, gamma) for c, gamma in product((1, 4), (0.5, 1))]
SPECTRAL_WEIGHTS = (1, 2)  # of a spectral feature, against one of the backbone's
_SAMPLE_ROWS = 7_000  # Fitting takes time by the square of the rows.


@dataclass(frozen=True)
class Trial:
    weights: BlockWeights
    kernel: Kernel
    auc: float
    auc_by_content: dict[str, float]


def search(fitter: Fitter, table: Table, blocks: list[str]) -> list[Trial]:
    spectral_weights = SPECTRAL_WEIGHTS if BACKBONE in blocks else SPECTRAL_WEIGHTS[:1]
    weightings = [
        {name: 1.0 if name == BACKBONE else weight for name in blocks} for weight in spectral_weights
    ]
    return [
        trial
        for weights in tqdm(weightings, "Settings")
        for trial in _trials(fitter, table, weights, KERNELS)
    ]


def ablate(fitter: Fitter, table: Table, best: Trial) -> list[Trial]:
    """Add the blocks one by one, and try the last one alone."""
    names = list(best.weights)
    if len(names) == 1:
        return [best]
    subsets = [*(names[:count] for count in range(1, len(names))), names[-1:]]
    weightings = [{name: best.weights[name] for name in subset} for subset in subsets]
    return [
        *(_trials(fitter, table, weights, [best.kernel])[0] for weights in tqdm(weightings, "Blocks")),
        best,
    ]


def _trials(fitter: Fitter, table: Table, weights: BlockWeights, kernels: list[Kernel]) -> list[Trial]:
    rows = fitter.renditions[:_SAMPLE_ROWS]
    generated, is_face = table.generated[rows], table.is_face[rows]
    contents = {
        name: of for name, of in (("posts", ~is_face), ("faces", is_face)) if len(set(generated[of])) == 2
    }
    return [
        Trial(
            weights,
            kernel,
            float(roc_auc_score(generated, margins)),
            {name: float(roc_auc_score(generated[of], margins[of])) for name, of in contents.items()},
        )
        for kernel, margins in zip(kernels, fitter.out_of_fold(rows, rows, weights, kernels), strict=True)
    ]
