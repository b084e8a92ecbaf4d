"""`chromatell evaluate`: a model's figures on a corpus's `test` split, through the code that serves it."""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from sklearn.metrics import roc_auc_score, roc_curve
from tqdm import tqdm

import chromatell
from chromatell.detector import load_detector
from chromatell.errors import CheckError, SetupError
from chromatell.report import FLAGGED
from chromatell_lab.corpus import read_sources

FORMS = ("original", "large", "thumb", "avatar")


@dataclass(frozen=True)
class Outcome:
    generated: bool
    score: float
    flagged: bool


@dataclass(frozen=True)
class Figures:
    images: str
    real: int
    generated: int
    auc: float
    recall_at_1_percent: float  # with the threshold set on these images: comparable between models
    real_flagged: float  # with the model's own thresholds: what users get
    generated_flagged: float


def evaluate(corpus: Path, source_table: Path, model: Path) -> list[Figures]:
    """Give figures for posts and for faces, in each form of which the corpus has both classes."""
    load_detector(model)  # A bad model should fail before the work starts.
    figures = []
    for form in FORMS:
        sources = read_sources(corpus, source_table, form, "test")
        for content, is_faces in (("posts", False), ("faces", True)):
            name = f"{content}, {form}"
            files = [(path, s.generated) for s in sources if s.is_faces == is_faces for path in s.files]
            jobs = (delayed(_outcome)(path, generated, model) for path, generated in files)
            checked = tqdm(Parallel(-1, return_as="generator")(jobs), name, len(files), leave=False)
            outcomes = [outcome for outcome in checked if outcome]
            if len({outcome.generated for outcome in outcomes}) == 2:
                figures.append(figures_for(name, outcomes))
    if not figures:
        raise SetupError(f"{corpus} has no real and generated images in FORM/test/LABEL/SOURCE/.")
    return figures


def figures_for(name: str, outcomes: list[Outcome]) -> Figures:
    generated = np.array([outcome.generated for outcome in outcomes])
    flagged = np.array([outcome.flagged for outcome in outcomes])
    scores = [outcome.score for outcome in outcomes]
    false_alarms, recalls, _ = roc_curve(generated, scores, drop_intermediate=False)
    return Figures(
        images=name,
        real=int((~generated).sum()),
        generated=int(generated.sum()),
        auc=float(roc_auc_score(generated, scores)),
        recall_at_1_percent=float(recalls[false_alarms <= 0.01].max()),
        real_flagged=float(flagged[~generated].mean()),
        generated_flagged=float(flagged[generated].mean()),
    )


def as_markdown(figures: list[Figures]) -> str:
    lines = [
        "| images          |  real | generated |   AUC | recall at 1% | real flagged | generated flagged |",
        "|-----------------|------:|----------:|------:|-------------:|-------------:|------------------:|",
    ]
    lines += [
        f"| {row.images:15} | {row.real:5,} | {row.generated:9,} | {row.auc:5.3f} "
        f"| {row.recall_at_1_percent:12.1%} | {row.real_flagged:12.1%} | {row.generated_flagged:17.1%} |"
        for row in figures
    ]
    return "\n".join(lines)


def _outcome(path: Path, generated: bool, model: Path) -> Outcome | None:
    try:
        report = chromatell.check(path, model=model)
    except CheckError as error:
        tqdm.write(f"Skipped {path}: {error}", file=sys.stderr)
        return None
    # An image that cannot be scored is never flagged, so it ranks lowest.
    return Outcome(generated, report["score"] or 0.0, report["verdict"] in FLAGGED)
