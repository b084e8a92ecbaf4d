"""Fit every method to the same pictures, and score the same others with each."""

from dataclasses import replace
from functools import cache

from tqdm import tqdm

from chromatell_lab.paper.gauge import Gauge
from chromatell_lab.paper.methods import Method, Reading, Scorer, fid, retuned
from chromatell_lab.paper.results import AGAINST_CELEBA, FID, PRODUCT, REFITTED, RETUNED, RIVALS, Comparison
from chromatell_lab.paper.samples import Samples, Split
from chromatell_lab.paper.treatments import DAMAGES


class Contest:
    def __init__(
        self, gauge: Gauge, candidates: list[Reading], methods: dict[str, Method], product: Scorer
    ) -> None:
        self._gauge, self._candidates, self._methods, self._product = gauge, candidates, methods, product
        self._fit = cache(lambda name, samples: methods[name](list(samples)))

    def compare(
        self, split: Split, *, rivals: bool = True, retune: bool = False, product: bool = False
    ) -> Comparison:
        scorers = self._fitted(split.fitted, rivals)
        reading = retuned(self._gauge, self._candidates, split.fitted) if retune else None
        if reading:
            scorers[RETUNED] = fid(self._gauge, reading)(split.fitted)
        if product:
            scorers[PRODUCT] = self._product
        return Comparison(split, {name: score(split.scored) for name, score in scorers.items()}, reading)

    def against_celeba(self, split: Split, main: Split, *, in_paper: bool, product: bool) -> Comparison:
        """The paper does not say what real images its other GANs met, so FID also gets the main study's."""

        def mixed(ours: Samples, mains: Samples) -> Samples:
            return [s for s in ours if s.generated] + [s for s in mains if not s.generated]

        score = self._methods[FID](mixed(split.fitted, main.fitted))
        comparison = self.compare(split, rivals=in_paper, retune=in_paper, product=product)
        return replace(
            comparison, scores=comparison.scores | {AGAINST_CELEBA: score(mixed(split.scored, main.scored))}
        )

    def robustness(self, fitted: Samples, damaged: Split) -> dict[str, dict[str, list[float]]]:
        """Fits to the intact `fitted` score damaged pictures. FID is also refitted to each damage."""
        aucs: dict[str, dict[str, list[float]]] = {kind: {} for kind in DAMAGES}
        for damage in tqdm([damage for levels in DAMAGES.values() for damage in levels], "Robustness"):
            split = damaged.treated(damage)
            scorers = self._fitted(fitted) | {REFITTED: self._methods[FID](split.fitted)}
            for name, score in scorers.items():
                aucs[damage.kind].setdefault(name, []).append(score(split.scored).auc)
        return aucs

    def _fitted(self, samples: Samples, rivals: bool = True) -> dict[str, Scorer]:
        return {
            name: self._fit(name, tuple(samples)) for name in self._methods if rivals or name not in RIVALS
        }
