"""The page's tables of measurements."""

from collections.abc import Iterable

from chromatell_lab.paper.choices import Aucs
from chromatell_lab.paper.densities import CLASSES, RANGES
from chromatell_lab.paper.metrics import METRICS
from chromatell_lab.paper.results import FID, PAPERS, RETUNED, SHRUNK, Comparison, Results, in_order
from chromatell_lab.paper.samples import Samples, counts
from chromatell_lab.paper.treatments import DAMAGES
from chromatell_lab.report import Cells


def counted(samples: Samples) -> str:
    return "{:,} + {:,}".format(*counts(samples))


def reading_cells(results: Results) -> Cells:
    rows: dict[str, list[str]] = {}
    for trial in results.trials:
        cell = f"{trial.merit:.3f} ({trial.aucs.original:.2f}, {trial.aucs.one_size:.2f})"
        rows.setdefault(trial.reading.fncc, []).append(
            f"**{cell}**" if trial.reading == results.reading else cell
        )
    wavelets = dict.fromkeys(f"`{trial.reading.wavelet}`" for trial in results.trials)
    return [["`fncc`", *wavelets], *([f"`{fncc}`", *cells] for fncc, cells in rows.items())]


def gap_cells(results: Results) -> Cells:
    header = [f"{label}, {band}" for band in RANGES for label in CLASSES]
    rows = [
        [name, *(f"{of.gaps[index]:.1%}" for index in range(len(RANGES)) for of in classes)]
        for name, classes in results.densities.items()
    ]
    return [["gap", *header], *rows]


def setting_cells(aucs: dict[str, Aucs]) -> Cells:
    return [
        ["AUC", *aucs],
        [PAPERS, *(f"{auc.original:.3f}" for auc in aucs.values())],
        [SHRUNK, *(f"{auc.one_size:.3f}" for auc in aucs.values())],
    ]


def metric_rows(name: str, comparison: Comparison, only: Iterable[str] = ()) -> Cells:
    return [
        [
            name,
            _label(method, comparison),
            *map("{:.3f}".format, comparison.scores[method].metrics().values()),
        ]
        for method in in_order(only or comparison.scores)
    ]


def metric_cells(*groups: Cells) -> Cells:
    """A group's name stands in its first row only."""
    rows = [["" if index else name, *row] for group in groups for index, (name, *row) in enumerate(group)]
    return [["faces", "method", *METRICS], *rows]


def robustness_cells(results: Results) -> Cells:
    methods = in_order(method for aucs in results.robustness.values() for method in aucs)
    rows = [
        [f"{kind} {damage.amount:g}", *(f"{aucs[method][index]:.3f}" for method in methods)]
        for kind, aucs in results.robustness.items()
        for index, damage in enumerate(DAMAGES[kind])
    ]
    return [["AUC", *methods], *rows]


def generator_cells(results: Results) -> Cells:
    methods = in_order(method for found in results.generators.values() for method in found.scores)

    def cell(method: str, found: Comparison) -> str:
        if not (scores := found.scores.get(method)):
            return ""
        if method == FID:
            return "{:.2f} ({:.2f}-{:.2f})".format(scores.ap, *scores.ap_interval())
        return f"{scores.ap:.2f}"

    rows = [
        [name, counted(found.split.fitted), counted(found.split.scored), *(cell(m, found) for m in methods)]
        for name, found in results.generators.items()
    ]
    return [["AP", "fitted", "scored", *methods], *rows]


def _label(method: str, comparison: Comparison) -> str:
    return f"{method} ({comparison.retuned})" if method == RETUNED else method
