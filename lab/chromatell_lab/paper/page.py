"""Write the results as a Markdown page, with its figures beside it."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from chromatell.features.fid import FNCC, WAVELET
from chromatell_lab.paper import results as named
from chromatell_lab.paper import tables
from chromatell_lab.paper.claims import GAP_RATIO, claim_cells, gan_aps, mostly_over, size_explains_it
from chromatell_lab.paper.drawings import draw_figures
from chromatell_lab.paper.methods import Reading
from chromatell_lab.paper.results import Results
from chromatell_lab.paper.sets import UNSEEN_IMAGES
from chromatell_lab.paper.treatments import MIDDLE_DAMAGES
from chromatell_lab.report import markdown_table


def write_page(results: Results, path: Path) -> str:
    """Give the table of claims, as a summary."""
    faces = results.faces
    rows = {name: tables.metric_rows(name, comparison) for name, comparison in faces.items()}
    product = tables.metric_rows(named.UNSEEN, faces[named.UNSEEN], [named.PRODUCT])
    claims = markdown_table(claim_cells(results), text_columns=3)
    templates = Environment(
        loader=PackageLoader("chromatell_lab"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"table": markdown_table, "counted": tables.counted}
    page = templates.get_template("paper.md").render(
        vars(results),
        named=named,
        claims=claims,
        figures=draw_figures(results, path),
        size_explains_it=size_explains_it(results),
        has_rivals=faces[named.PAPERS].scores.keys() >= set(named.RIVALS),
        unseen_images=UNSEEN_IMAGES,
        gap_ratio=GAP_RATIO,
        gaps=tables.gap_cells(results),
        default=Reading(WAVELET, FNCC),
        middle_damages=MIDDLE_DAMAGES,
        readings=tables.reading_cells(results),
        settings=tables.setting_cells(results.statistics | results.levels),
        main=tables.metric_cells(rows[named.PAPERS], rows[named.EVERY], product),
        controls=tables.metric_cells(*(rows[name] for name in named.CONTROLS)),
        damages=tables.robustness_cells(results),
        gan_range=lambda method: mostly_over(gan_aps(results, method))[0],
        best_at_one_size=max(results.trials, key=lambda trial: trial.aucs.one_size),
        best_in_noise=max(results.trials, key=lambda trial: trial.damaged[-1]),
        others=tables.generator_cells(results),
    )
    path.write_text(page, encoding="utf-8")
    return claims
