"""Each of the paper's claims beside what was measured, and whether it holds."""

from collections.abc import Iterator

from chromatell_lab.paper.choices import Aucs
from chromatell_lab.paper.metrics import ERROR_RATES, METRICS
from chromatell_lab.paper.results import CONTROLS, FID, PAPERS, RIVALS, SIZE, Comparison, Results
from chromatell_lab.paper.sets import OTHER_GANS
from chromatell_lab.paper.treatments import BLUR, DAMAGES, JPEG, NOISE, RESIZE
from chromatell_lab.report import Cells

AUC_TARGETS = {JPEG: 0.80, RESIZE: 0.85, BLUR: 0.95, NOISE: 0.95}
AP_TARGET = 0.90
GAP_RATIO = 2  # The paper judges its curves by eye. Here generated ones must lie this much further apart.
YES, NO, PARTLY, TIE, UNTESTED = "**yes**", "**no**", "**in part**", "**a tie**", "not tested"


def claim_cells(results: Results) -> Cells:
    return [["The paper", "Here, under its protocol", "Holds"], *map(list, _claims(results))]


def size_explains_it(results: Results) -> bool:
    """Whether FID meets the paper's bar where size alone does too, and misses it in every control."""
    bar, main = max(AUC_TARGETS.values()), results.faces[PAPERS].scores
    controlled = max(results.faces[name].scores[FID].auc for name in CONTROLS)
    return min(main[FID].auc, main[SIZE].auc) > bar > controlled


def gan_aps(results: Results, method: str) -> dict[str, float]:
    return {name: found.scores[method].ap for name, found in results.generators.items() if name in OTHER_GANS}


def _claims(results: Results) -> Iterator[tuple[str, str, str]]:
    real, generated = results.densities[PAPERS]
    yield (
        "Real images' three densities coincide, and GAN images' do not",
        f"Their details' curves differ by {real.gaps[-1]:.1%} and {generated.gaps[-1]:.1%}",
        YES if generated.gaps[-1] > GAP_RATIO * real.gaps[-1] else NO,
    )
    yield "Kurtosis separates best", *best_of(results.statistics, "kurtosis")
    yield "Level 1 is best", *best_of(results.levels, "level 1")
    yield "FID is ahead of AutoGAN and FakeSpotter on all eight metrics", *ahead(results.faces[PAPERS])
    for kind, target in AUC_TARGETS.items():
        claim = f"AUC {'about' if kind == JPEG else 'over'} {target:.2f}, by {kind}"
        yield claim, *robust(kind, results.robustness[kind][FID])
    yield f"AP mostly over {AP_TARGET:.2f} on other GANs (GauGAN 0.9122)", *mostly_over(gan_aps(results, FID))


def best_of(aucs: dict[str, Aucs], claimed: str) -> tuple[str, str]:
    others = {name: round(auc.original, 3) for name, auc in aucs.items()}
    own, rival = others.pop(claimed), max(others, key=others.__getitem__)
    verdict = YES if own > others[rival] else TIE if own == others[rival] else NO
    return f"AUC {own:.3f}; {rival} {others[rival]:.3f}", verdict


def ahead(comparison: Comparison) -> tuple[str, str]:
    metrics = {name: scores.metrics() for name, scores in comparison.scores.items()}
    if not metrics.keys() >= set(RIVALS):
        return "They were left out", UNTESTED

    def merit(method: str, metric: str) -> float:
        return round(metrics[method][metric], 3) * (-1 if metric in ERROR_RATES else 1)

    leads = {rival: [merit(FID, name) - merit(rival, name) for name in METRICS] for rival in RIVALS}
    found = "; ".join(
        f"{rival}: ahead on {sum(lead > 0 for lead in by)}, behind on {sum(lead < 0 for lead in by)}"
        for rival, by in leads.items()
    )
    least = min(map(min, leads.values()))
    return found, YES if least > 0 else TIE if least == 0 else NO


def robust(kind: str, aucs: list[float]) -> tuple[str, str]:
    amounts = [damage.amount for damage in DAMAGES[kind]]
    missed = [f"{amount:g}" for amount, auc in zip(amounts, aucs, strict=True) if auc <= AUC_TARGETS[kind]]
    found = f"{min(aucs):.3f} to {max(aucs):.3f} from {amounts[0]:g} to {amounts[-1]:g}"
    if not missed:
        return found, YES
    return f"{found}; missed at {', '.join(missed)}", NO if len(missed) == len(aucs) else PARTLY


def mostly_over(aps: dict[str, float]) -> tuple[str, str]:
    if not aps:
        return "The corpus has none", UNTESTED
    met = [name for name, ap in aps.items() if ap > AP_TARGET]
    found = f"{min(aps.values()):.2f} to {max(aps.values()):.2f}; over on {len(met)} of {len(aps)}"
    return found, YES if len(met) > len(aps) / 2 else NO
