"""`chromatell train`: from labelled images to a model, and a report of its out-of-fold figures."""

import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from chromatell.errors import SetupError
from chromatell.features.extract import FeatureSettings
from chromatell.model import Model, margins_to_scores
from chromatell_lab.corpus import FORMS, Source
from chromatell_lab.figures import Outcomes
from chromatell_lab.fit import Fitter
from chromatell_lab.fit_subjects import fit_subjects, out_of_fold_subjects
from chromatell_lab.plan import training_jobs
from chromatell_lab.renditions import SIDE_RANGES
from chromatell_lab.report import Cells, Report, make_report
from chromatell_lab.search import Trial, ablate, search
from chromatell_lab.table import Features, Table, build_table
from chromatell_lab.thresholds import set_bands

FEWEST_IMAGES = 20  # of each class
_FIT_ROWS = 40_000  # Fitting takes time by the square of the rows, and the model file grows with them.


def train(
    sources: list[Source], settings: FeatureSettings, per_source: int, cache: Path
) -> tuple[Model, Report]:
    table, features = _without_conflicts(*build_table(training_jobs(sources, per_source), settings, cache))
    counts = _image_counts(table)
    fitter = Fitter(table, features, cache)
    trials = search(fitter, table, list(features.blocks))
    best = max(trials, key=lambda trial: trial.auc)
    ablation = ablate(fitter, table, best)
    print("Setting thresholds on images left out of the fit, then fitting on all.", file=sys.stderr)
    rows = fitter.renditions[:_FIT_ROWS]
    scores = margins_to_scores(
        fitter.out_of_fold(rows, np.arange(len(table)), best.weights, [best.kernel])[0]
    )
    subjects = out_of_fold_subjects(table, features, fitter.fold)
    bands = set_bands(table, scores, subjects)
    [svm] = fitter.fit(rows, best.weights, [best.kernel])
    training = counts | {"renditions": len(rows), "best": asdict(best), "trials": list(map(asdict, trials))}
    model = Model(settings, svm, fit_subjects(table, features, table.is_scorable), bands, training)

    forms = np.full(len(table), FORMS[0], "U20")
    for min_side, _ in SIDE_RANGES:
        forms[~table.is_original & (table.short_side >= min_side)] = f"copies from {min_side:3} px"
    report = make_report(
        "Training report", _notes(model, sources), Outcomes(table, scores, subjects, bands), forms
    )
    return model, replace(report, more_tables=[_threshold_cells(model), _ablation_cells(ablation)])


def _without_conflicts(table: Table, features: Features) -> tuple[Table, Features]:
    conflicts = np.intersect1d(table.sha256[table.generated], table.sha256[~table.generated])
    if not len(conflicts):
        return table, features
    print(f"Left out {len(conflicts)} files that are both among the real and the generated.", file=sys.stderr)
    kept = ~np.isin(table.sha256, conflicts)
    return table[kept], replace(features, matrix=features.matrix[kept])


def _image_counts(table: Table) -> dict[str, int]:
    counts = {}
    for label, of_label in (("real", ~table.generated), ("generated", table.generated)):
        counts[f"{label}_images"] = count = len(np.unique(table.sha256[of_label & table.is_scorable]))
        if count < FEWEST_IMAGES:
            raise SetupError(f"Training needs at least {FEWEST_IMAGES} {label} images, and found {count}.")
    return counts


def _notes(model: Model, sources: list[Source]) -> list[str]:
    facts, kernel = model.training, model.training["best"]["kernel"]
    notes = [
        f"Fitted to {facts['renditions']:,} renditions of {facts['real_images']:,} real and "
        f"{facts['generated_images']:,} generated images, with C {kernel['c']}, gamma {kernel['gamma']} and "
        f"{len(model.svm.weights):,} support vectors. Each image was scored by a fit that left it out."
    ]
    if not all(source.origin for source in sources):
        notes.append(
            "Some images were left out singly and not by source, so the model will do worse than this on "
            "other sources. For truer figures and thresholds, sort each label into five or more subfolders "
            "by source."
        )
    return notes


def _threshold_cells(model: Model) -> Cells:
    rows = [
        [
            f"{b.subject}, from {b.min_side} px",
            f"{b.lower:.3f}",
            f"{b.upper:.3f}",
            f"{b.false_alarm_rate:.1%}",
            f"{b.recall:.0%}",
        ]
        for b in model.bands
    ]
    return [
        ["subject and size", "lower threshold", "upper threshold", "real flagged", "generated flagged"],
        *rows,
    ]


def _ablation_cells(trials: list[Trial]) -> Cells:
    header = ["features, fitted to a sample", *(f"AUC, {content}" for content in trials[0].auc_by_content)]
    return [
        header,
        *([" + ".join(t.weights), *map("{:.3f}".format, t.auc_by_content.values())] for t in trials),
    ]
