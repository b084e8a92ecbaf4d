"""`chromatell train`: from a corpus's `train` split to a model file."""

import random
import sys
from dataclasses import asdict, replace
from pathlib import Path

from sklearn.metrics import roc_auc_score

from chromatell.errors import SetupError
from chromatell.features.extract import FeatureSettings
from chromatell.model import Model, margins_to_scores
from chromatell_lab.corpus import Source, read_sources
from chromatell_lab.fit import FOLDS, fit_svm, grid_search, out_of_fold_margins
from chromatell_lab.table import build_table
from chromatell_lab.thresholds import size_bands


def train(corpus: Path, source_table: Path, per_source: int, cache: Path) -> Model:
    sources = [
        _capped(source, per_source) for source in read_sources(corpus, source_table, "original", "train")
    ]
    _require_enough_repositories(sources, corpus)
    features = FeatureSettings()
    table = build_table(sources, features, cache)
    aucs = grid_search(table)
    best = max(aucs, key=aucs.__getitem__)
    print("Setting thresholds on sources left out of the fit, then fitting on all.", file=sys.stderr)
    scores = margins_to_scores(out_of_fold_margins(table, best))
    copies = ~table.is_original
    training = {
        "real_images": sum(len(source.files) for source in sources if not source.generated),
        "generated_images": sum(len(source.files) for source in sources if source.generated),
        "repositories": len({source.repository for source in sources}),
        "svm": asdict(best),
        "grid": [asdict(settings) | {"auc": round(auc, 4)} for settings, auc in aucs.items()],
        "out_of_fold_auc": round(float(roc_auc_score(table.generated[copies], scores[copies])), 4),
    }
    return Model(features, fit_svm(table, best), size_bands(table, scores), training)


def summary(model: Model) -> str:
    facts = model.training
    lines = [
        f"{facts['real_images']:,} real and {facts['generated_images']:,} generated images "
        f"from {facts['repositories']} repositories",
        f"SVM {facts['svm']}, {len(model.svm.weights):,} support vectors",
        f"Out of fold: AUC {facts['out_of_fold_auc']:.3f}",
    ]
    lines += [
        f"  from {band.min_side} px: thresholds {band.lower:.3f} and {band.upper:.3f}, "
        f"{band.false_alarm_rate:.1%} of real and {band.recall:.1%} of generated flagged"
        for band in model.bands
    ]
    return "\n".join(lines)


def _capped(source: Source, most: int) -> Source:
    """Keep a few large sources from deciding the fit and the thresholds."""
    chosen = random.Random(source.name).sample(source.files, min(most, len(source.files)))
    return replace(source, files=sorted(chosen))


def _require_enough_repositories(sources: list[Source], corpus: Path) -> None:
    for label, generated in (("real", False), ("generated", True)):
        found = len({source.repository for source in sources if source.generated == generated})
        if found < FOLDS:
            raise SetupError(
                f"Training needs {label} images from at least {FOLDS} repositories, "
                f"and {corpus / 'original/train' / label} has them from {found}."
            )
