"""Figures for groups of images, as Markdown tables and as a page with plots."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
from jinja2 import Environment, PackageLoader
from numpy.typing import NDArray

from chromatell_lab.corpus import FORMS
from chromatell_lab.figures import Estimate, Figures, Outcomes, Rows
from chromatell_lab.plots import draw_plots

_COLUMNS = {
    "real": "real",
    "generated": "generated",
    "auc": "AUC",
    "recall_at_1_percent": "recall at 1%",
    "real_flagged": "real flagged",
    "generated_flagged": "generated flagged",
}
Cells = list[list[str]]  # the first row is the header


@dataclass(frozen=True)
class Report:
    title: str
    notes: list[str]
    outcomes: Outcomes
    groups: dict[str, Rows]  # the headline groups, which the plots show
    figures: list[Figures]
    more_tables: Sequence[Cells] = ()

    def as_markdown(self) -> str:
        return "\n\n".join([*self.notes, *map(markdown_table, self._tables())])

    def as_records(self) -> list[dict[str, object]]:
        return [asdict(row) for row in self.figures]

    def write_page(self, path: Path) -> None:
        """The page needs no other file, and no network."""
        templates = Environment(loader=PackageLoader("chromatell_lab"), autoescape=True)
        plots = draw_plots(self.outcomes, self.groups)
        page = templates.get_template("report.html").render(vars(self), plots=plots, tables=self._tables())
        path.write_text(page, encoding="utf-8", errors="replace")

    def _tables(self) -> list[Cells]:
        by_grouping = groupby(self.figures, lambda row: row.by)
        return [*(_cells(list(figures)) for _, figures in by_grouping), *self.more_tables]


def make_report(title: str, notes: list[str], outcomes: Outcomes, forms: NDArray[np.str_]) -> Report:
    """Posts and faces get figures in each of `forms`. Further tables are of feed copies, if there are any."""
    table = outcomes.table
    groups = {
        f"{content}, {form}": rows
        for form in np.unique(forms).tolist()
        for content, is_face in (("posts", False), ("faces", True))
        if (rows := (forms == form) & (table.is_face == is_face)).any()
    }
    figures = [outcomes.figures("images", name, rows) for name, rows in groups.items()]
    as_on_feeds = (forms != FORMS[0]) | (forms == FORMS[0]).all()
    breakdowns = [
        ("generator", table.kind, as_on_feeds & table.generated),
        ("kind of real image", table.kind, as_on_feeds & ~table.generated),
        ("compression", table.compression, as_on_feeds),
        ("treatment", table.treatment, ~table.is_original),
    ]
    for by, column, among in breakdowns:
        figures += [
            outcomes.figures(by, name, among & (column == name)) for name in np.unique(column[among]).tolist()
        ]
    return Report(title, notes, outcomes, groups, figures)


def markdown_table(cells: Cells, text_columns: int = 1) -> str:
    """The columns after the first `text_columns` hold numbers, and are aligned right."""
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    pads = [str.ljust if index < text_columns else str.rjust for index in range(len(widths))]
    rule = ["-" * (width - 1) + ("-" if index < text_columns else ":") for index, width in enumerate(widths)]
    return "\n".join(
        f"| {' | '.join(pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True))} |"
        for row in (cells[0], rule, *cells[1:])
    )


def _cells(figures: list[Figures]) -> Cells:
    columns = [name for name in _COLUMNS if any(getattr(row, name) for row in figures)]
    rows = [[row.images, *(_cell(name, getattr(row, name)) for name in columns)] for row in figures]
    return [[figures[0].by, *(_COLUMNS[name] for name in columns)], *rows]


def _cell(column: str, figure: Estimate | int | None) -> str:
    if not isinstance(figure, Estimate):
        return "" if figure is None else f"{figure:,}"
    if column == "auc":
        return f"{figure.value:.3f} ({figure.low:.2f}-{figure.high:.2f})"
    digits = 1 if column == "real_flagged" else 0
    return f"{figure.value:.{digits}%} ({100 * figure.low:.{digits}f}-{100 * figure.high:.{digits}f})"
