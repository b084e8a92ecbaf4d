"""`chromatell evaluate`: a model's figures on labelled images, from their pixels alone."""

from pathlib import Path

import numpy as np

from chromatell.model import margins_to_scores, read_model
from chromatell_lab.corpus import Source
from chromatell_lab.describe import ORIGINAL
from chromatell_lab.figures import Outcomes
from chromatell_lab.report import Report, make_report
from chromatell_lab.table import Job, build_table


def evaluate(sources: list[Source], model_path: Path, cache: Path) -> Report:
    model, version = read_model(model_path)
    jobs = [Job(source, path, [ORIGINAL]) for source in sources for path in source.files]
    table, features = build_table(jobs, model.features, cache)
    scores = margins_to_scores(features.margins(model.svm, np.arange(len(table))))
    notes = [
        f"Model {version} on {len(table):,} files. Those too small, flat or degraded to judge "
        f"({np.sum(~table.is_scorable | table.is_degraded):,}) count as not flagged."
    ]
    outcomes = Outcomes(table, scores, features.subjects(model.subject_classifier), model.bands)
    return make_report("Evaluation report", notes, outcomes, table.form)
