"""Fit every method to the same pictures, and score the same others with each."""

from dataclasses import replace
from functools import cache

from tqdm import tqdm

from chromatell_lab.paper.gauge import Gauge
from chromatell_lab.paper.methods import Method, Reading, Scorer, fid, retuned
from chromatell_lab.paper.results import AGAINST_CELEBA, FID, PRODUCT, REFITTED, RETUNED, Comparison
from chromatell_lab.paper.samples import Samples, Split
from chromatell_lab.paper.treatments import DAMAGES


class Contest:
    def __init__(
        self, gauge: Gauge, candidates: list[Reading], methods: dict[str, Method], product: Scorer
    ) -> None:
        self._gauge, self._candidates, self._methods, self._product = gauge, candidates, methods, product
        self._fitted = cache(lambda samples: {name: fit(list(samples)) for name, fit in methods.items()})

    def compare(self, split: Split, retune: bool, new_to_product: bool) -> Comparison:
        scorers = dict(self._fitted(tuple(split.fitted)))
        reading = retuned(self._gauge, self._candidates, split.fitted) if retune else None
        if reading:
            scorers[RETUNED] = fid(self._gauge, reading)(split.fitted)
        if new_to_product:
            scorers[PRODUCT] = self._product
        return Comparison(split, {name: score(split.scored) for name, score in scorers.items()}, reading)

    def against_celeba(self, split: Split, main: Split, new_to_product: bool) -> Comparison:
        """The paper does not say what real images its other GANs met, so FID also gets the main study's."""

        def mixed(ours: Samples, mains: Samples) -> Samples:
            return [s for s in ours if s.generated] + [s for s in mains if not s.generated]

        score = self._methods[FID](mixed(split.fitted, main.fitted))
        comparison = self.compare(split, True, new_to_product)
        return replace(
            comparison, scores=comparison.scores | {AGAINST_CELEBA: score(mixed(split.scored, main.scored))}
        )

    def robustness(self, fitted: Samples, damaged: Split) -> dict[str, dict[str, list[float]]]:
        """Fits to the intact `fitted` score damaged pictures. FID is also refitted to each damage."""
        aucs: dict[str, dict[str, list[float]]] = {kind: {} for kind in DAMAGES}
        for damage in tqdm([damage for levels in DAMAGES.values() for damage in levels], "Robustness"):
            split = damaged.treated(damage)
            scorers = self._fitted(tuple(fitted)) | {REFITTED: self._methods[FID](split.fitted)}
            for name, score in scorers.items():
                aucs[damage.kind].setdefault(name, []).append(score(split.scored).auc)
        return aucs
