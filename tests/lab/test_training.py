import json
import shutil

import numpy as np
import pytest
from PIL import Image

from chromatell.decode import decode
from chromatell.errors import SetupError
from chromatell.features.extract import FeatureSettings
from chromatell.model import read_model
from chromatell_lab.corpus import read_sources
from chromatell_lab.evaluate import Outcome, figures_for
from chromatell_lab.fit import GRID, SvmSettings, fit_svm, out_of_fold_margins
from chromatell_lab.renditions import SIDE_RANGES, renditions
from chromatell_lab.table import Table, build_table
from chromatell_lab.thresholds import size_bands
from chromatell_lab.train import train
from tests.support.service import run_command

SETTINGS = SvmSettings(c=10, gamma=1, whitening=0)


def table_of(features, generated, repository="one", short_side=100, is_original=False, is_face=False):
    columns = np.broadcast_arrays(short_side, is_original, generated, is_face, repository)
    return Table(np.asarray(features, np.float32), *columns)


def test_training_searches_the_grid_and_leaves_the_test_split_alone(model_path):
    training = read_model(model_path)[0].training
    assert (training["real_images"], training["generated_images"], training["repositories"]) == (40, 40, 10)
    assert len(training["grid"]) == len(GRID)
    best = max(point["auc"] for point in training["grid"])
    assert training["svm"] | {"auc": best} in training["grid"]


def test_evaluate_prints_the_test_splits_figures(corpus, model_path):
    done = run_command("evaluate", corpus, "--model", model_path, "--json")
    figures = {"real": 8, "generated": 8, "auc": 1, "recall_at_1_percent": 1}
    flagged = {"real_flagged": 0, "generated_flagged": 1}
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        {"images": name, **figures, **flagged} for name in ("posts, original", "faces, original")
    ]


def test_figures_by_hand():
    real = [Outcome(False, score / 100, flagged=score > 96) for score in range(100)]
    generated = [Outcome(True, score, flagged=score > 0.96) for score in (0.495, 0.975, 0.985, 0.995)]
    figures = figures_for("posts", real + generated)
    assert figures.auc == pytest.approx((50 + 98 + 99 + 100) / 400)
    assert (figures.recall_at_1_percent, figures.real_flagged, figures.generated_flagged) == (0.5, 0.03, 0.75)


def test_what_tells_only_the_repository_earns_nothing_out_of_fold():
    rng = np.random.default_rng(0)
    repository = np.repeat(np.arange(60), 8)
    features = rng.normal(size=(60, 20))[repository] + rng.normal(0, 0.01, (480, 20))
    table = table_of(features, repository % 2 == 1, repository)
    assert np.mean((fit_svm(table, SETTINGS).margins(table.features) > 0) == table.generated) == 1
    assert np.mean((out_of_fold_margins(table, SETTINGS) > 0) == table.generated) < 0.7


@pytest.mark.parametrize(("kind", "limit"), [("is_original", 0.01), ("is_face", 0.02)])
def test_false_alarms_are_held_for_each_size_and_kind(kind, limit):
    rng = np.random.default_rng(0)
    generated, large, of_kind = rng.random((3, 20_000)) < [[0.5], [0.5], [0.1]]
    scores = rng.normal(0.3 + 0.1 * generated + 0.1 * large + 0.1 * of_kind, 0.1)
    table = table_of(
        np.empty((20_000, 0)), generated, short_side=np.where(large, 700, 100), **{kind: of_kind}
    )
    bands = size_bands(table, scores)
    assert [band.min_side for band in bands] == [96, 640]
    for band, of_size in zip(bands, (~large, large), strict=True):
        assert limit / 2 < np.mean(scores[of_size & ~generated & of_kind] > band.upper) <= limit
        assert np.mean(scores[of_size & generated] < band.lower) == pytest.approx(0.1, abs=0.001)


def test_renditions_hide_size_and_shape_and_never_enlarge():
    image = Image.effect_noise((900, 500), 40).convert("RGB")
    files = renditions(image, "seed")
    assert files == renditions(image, "seed") != renditions(image, "other")
    for data, (smallest, largest) in zip(files, SIDE_RANGES[:2], strict=True):
        width, height = decode(data).image.size
        assert smallest <= width == height <= min(largest, 500)


def test_the_feature_cache_follows_the_files_and_a_bad_one_is_skipped(corpus, tmp_path):
    copy = shutil.copytree(corpus, tmp_path / "corpus")
    source = read_sources(copy, copy / "sources.tsv", "original", "train")[0]
    before = build_table([source], FeatureSettings(), tmp_path / "cache")
    source.files[0].write_bytes(b"broken")
    after = build_table([source], FeatureSettings(), tmp_path / "cache")
    assert (before.is_original.sum(), after.is_original.sum()) == (8, 7)


def test_too_few_sources_are_named(corpus, tmp_path):
    with pytest.raises(SetupError, match="at least 5 repositories"):
        train(tmp_path, corpus / "sources.tsv", 10, tmp_path)
