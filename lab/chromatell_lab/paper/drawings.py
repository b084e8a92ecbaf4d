"""The page's figures."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from chromatell_lab.paper.claims import AUC_TARGETS
from chromatell_lab.paper.densities import BINS, CLASSES, RANGES
from chromatell_lab.paper.results import FID, METHODS, PAPERS, SHRUNK, SIZE, UNSEEN, Results, in_order
from chromatell_lab.paper.treatments import DAMAGES
from chromatell_lab.plots import finish


def draw_figures(results: Results, page: Path) -> dict[str, str]:
    """Write each beside the page, and give their file names."""
    drawings: dict[str, Callable[[Figure, Results], None]] = {
        "densities": _densities,
        "curves": _curves,
        "robustness": _robustness,
    }
    files = {name: f"{page.stem}-{name}.png" for name in drawings}
    for name, draw in drawings.items():
        draw(figure := Figure((11, 3.1), layout="constrained"), results)
        figure.savefig(full_colour := io.BytesIO(), format="png", dpi=90)
        with Image.open(full_colour) as image:  # A palette makes the file a third of the size.
            image.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE).save(page.with_name(files[name]))
    return files


def _densities(figure: Figure, results: Results) -> None:
    pairs = figure.subplots(1, 2 * len(RANGES)).reshape(-1, 2)
    for index, (panels, (band, limits)) in enumerate(zip(pairs, RANGES.items(), strict=True)):
        panels[1].sharey(panels[0])
        for axes, label, of in zip(panels, CLASSES, results.densities[PAPERS], strict=True):
            for colour, style, curve in zip("rgb", ("-", "--", ":"), of.curves[index], strict=True):
                axes.plot(np.linspace(*limits, BINS), curve, colour + style, label=colour.upper())
            axes.set(title=f"{label}, {band}", xlabel="coefficient")
            finish(axes, legend=not index)
        panels[0].set(ylabel="density")


def _curves(figure: Figure, results: Results) -> None:
    for axes, name in zip(figure.subplots(1, 3), (PAPERS, SHRUNK, UNSEEN), strict=True):
        scores = results.faces[name].scores
        for method in in_order(scores):
            recall, precision = scores[method].curve()
            # The last point is recall 0 at precision 1, which no threshold gives.
            axes.plot(
                np.r_[recall[:-1], 0],
                np.r_[precision[:-1], precision[-2]],
                drawstyle="steps-post",
                **_style(method),
            )
        axes.set(title=name, xlabel="recall", ylabel="precision", ylim=(0, 1.03))
        finish(axes, legend=False)
    _shared_legend(figure)


def _robustness(figure: Figure, results: Results) -> None:
    panels = figure.subplots(1, len(DAMAGES), sharey=True)
    for axes, (kind, aucs) in zip(panels, results.robustness.items(), strict=True):
        amounts = [f"{damage.amount:g}" for damage in DAMAGES[kind]]
        for method in in_order(aucs):
            axes.plot(amounts, aucs[method], marker=".", **_style(method))
        axes.axhline(AUC_TARGETS[kind], color="black", linewidth=0.8, linestyle="--", label="the paper")
        axes.set(xlabel=kind)
        finish(axes, legend=False)
    panels[0].set(ylabel="AUC")
    _shared_legend(figure)


def _style(method: str) -> dict[str, Any]:
    """Curves often lie on each other at 1, so FID's is the widest and size's is dotted."""
    return {
        "label": method,
        "color": f"C{METHODS.index(method)}",
        "linewidth": 3.5 if method == FID else 1.4,
        "linestyle": ":" if method == SIZE else "-",
    }


def _shared_legend(figure: Figure) -> None:
    lines = {str(line.get_label()): line for axes in figure.axes for line in axes.lines}
    figure.legend(lines.values(), lines, loc="outside upper center", ncols=len(lines), frameon=False)
