"""The report's plots."""

import base64
import io
from collections.abc import Callable

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from chromatell_lab.figures import Outcomes, Rows

_FEWEST_FALSE_ALARMS = 0.001  # the left edge of a logarithmic axis


def draw_plots(outcomes: Outcomes, groups: dict[str, Rows]) -> dict[str, str]:
    """Give each plot's description, and the plot as a `data:` URL."""
    drawings: dict[str, Callable[[Axes], None]] = {
        "Generated images caught, against real ones flagged": lambda axes: _curves(axes, outcomes, groups),
        "Scores of real and generated images": lambda axes: _histograms(axes, outcomes),
    }
    plots = {}
    for description, draw in drawings.items():
        figure = Figure((6, 4.2), layout="constrained")
        axes = figure.add_subplot(title=description)
        draw(axes)
        if axes.has_data():
            finish(axes)
            figure.savefig(file := io.BytesIO(), format="svg")
            plots[description] = "data:image/svg+xml;base64," + base64.b64encode(file.getvalue()).decode()
    return plots


def finish(axes: Axes, legend: bool = True) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    if legend:
        axes.legend(frameon=False, fontsize="small")


def _curves(axes: Axes, outcomes: Outcomes, groups: dict[str, Rows]) -> None:
    for name, rows in groups.items():
        if len(set(outcomes.table.generated[rows])) == 2:
            false_alarms, recalls = outcomes.curve(rows)
            style = "--" if outcomes.table.is_face[rows].all() else "-"
            axes.plot(false_alarms.clip(_FEWEST_FALSE_ALARMS / 2), recalls, style, label=name)
    axes.set(xscale="log", xlim=(_FEWEST_FALSE_ALARMS, 1), ylim=(0, 1.02))
    axes.set(xlabel="real flagged", ylabel="generated caught")
    axes.set_xticks([0.001, 0.01, 0.1, 1], ["0.1%", "1%", "10%", "100%"])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)


def _histograms(axes: Axes, outcomes: Outcomes) -> None:
    table = outcomes.table
    for name, rows in (("real", ~table.generated), ("generated", table.generated)):
        if (rows := rows & table.is_scorable).any():
            axes.hist(outcomes.scores[rows], bins=40, range=(0, 1), alpha=0.6, label=name)
    axes.set(xlabel="score", ylabel="images")
