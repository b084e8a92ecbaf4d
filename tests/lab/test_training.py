import json
import shutil

import pytest

from chromatell.errors import SetupError
from chromatell.features.extract import FeatureSettings
from chromatell.model import read_model
from chromatell_lab.corpus import read_sources
from chromatell_lab.plan import training_jobs
from chromatell_lab.rig.service import Service, run_command
from chromatell_lab.search import KERNELS
from chromatell_lab.table import build_table
from chromatell_lab.train import train
from tests.support.pictures import camera_jpeg, generated_jpeg

SPECTRAL = FeatureSettings(backbone=False)


def write_folders(root, seeds, real="real", generated="generated"):
    for name, draw in ((real, camera_jpeg), (generated, generated_jpeg)):
        (root / name).mkdir(parents=True)
        for seed in seeds:
            (root / name / f"{seed}.jpg").write_bytes(draw(seed))
    return root


def test_training_searches_the_settings_and_leaves_the_test_split_alone(model_path):
    training = read_model(model_path)[0].training
    assert (training["real_images"], training["generated_images"]) == (40, 40)
    assert len(training["trials"]) == len(KERNELS)
    assert training["best"] == max(training["trials"], key=lambda trial: trial["auc"])


def test_evaluate_prints_the_test_splits_figures(corpus, model_path, tmp_path):
    options = ["--model", model_path, "--cache", tmp_path, "--report", tmp_path / "report.html"]
    rows = [
        json.loads(line) for line in run_command("evaluate", corpus, *options, "--json").stdout.splitlines()
    ]
    assert [row["images"] for row in rows if row["by"] == "images"] == ["posts, original", "faces, original"]
    values = [rows[0][name]["value"] for name in ("auc", "real_flagged", "generated_flagged")]
    assert (rows[0]["real"], rows[0]["generated"], values) == (8, 8, [1, 0, 1])


def test_an_operator_trains_on_plain_folders_measures_the_model_and_serves_it(tmp_path):
    images, model = write_folders(tmp_path / "images", range(100, 124)), tmp_path / "mine.npz"
    (images / "real/broken.jpg").write_text("no image")
    for label in ("real", "generated"):
        (images / label / "disputed.jpg").write_bytes(camera_jpeg(99))
    training = run_command("train", images, "--out", model, "--cache", tmp_path)
    assert training.returncode == 0, training.stderr
    assert "24 real and 24 generated images" in training.stdout
    assert "left out singly" in training.stdout
    assert "broken.jpg" in training.stderr
    assert read_model(model)[0].features.backbone
    assert (tmp_path / "mine-report.html").read_text().count("data:image/svg+xml") == 2

    unseen = write_folders(tmp_path / "unseen", range(3), "photos", "art/<b>")
    options = ["--model", model, "--cache", tmp_path, "--report", tmp_path / "report.html"]
    evaluation = run_command("evaluate", "--real", unseen / "photos", "--generated", unseen / "art", *options)
    assert "1.000 (1.00-1.00)" in evaluation.stdout
    assert "<td>&lt;b&gt;</td>" in (tmp_path / "report.html").read_text()

    with Service(tmp_path, model=model) as service:
        answers = [service.post("/v1/images", data=draw(1)).json() for draw in (generated_jpeg, camera_jpeg)]
    assert [answer["verdict"] for answer in answers] == ["likely", "no_signs"]


def test_the_service_runs_a_model_of_the_papers_three_features_and_kernel_alone(corpus, tmp_path):
    path = tmp_path / "fid.npz"
    training = run_command("train", corpus, "--features=paper", "--out", path, "--cache", tmp_path)
    assert training.returncode == 0, training.stderr
    assert read_model(path)[0].svm.linear.tolist() == [0, 0, 0]
    with Service(tmp_path, model=path) as service:
        answers = [service.post("/v1/images", data=draw(1)).json() for draw in (generated_jpeg, camera_jpeg)]
    assert answers[0]["score"] > answers[1]["score"]


def test_features_are_kept_by_content_so_a_run_resumes(corpus, tmp_path):
    def kept_after_describing(folder):
        table, _ = build_table(
            training_jobs(read_sources("train", [folder])[:1], 400), SPECTRAL, tmp_path / "cache"
        )
        return table.is_original.sum(), {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.npz")}

    originals, kept = kept_after_describing(corpus)
    moved = shutil.copytree(corpus, tmp_path / "moved")
    read_sources("train", [moved])[0].files[0].write_bytes(b"broken")
    assert (originals, len(kept)) == (8, 24)
    assert kept_after_describing(moved) == (7, kept)


def test_a_source_gives_no_more_renditions_than_its_cap(corpus):
    jobs = training_jobs(read_sources("train", [corpus])[:1], per_source=11)
    assert sorted(sum(number >= 0 for number in job.numbers) for job in jobs) == [1] * 5 + [2] * 3


def test_too_few_images_are_named(tmp_path):
    with pytest.raises(SetupError, match="at least 20 real images, and found 3"):
        train(read_sources("train", [write_folders(tmp_path, range(3))]), SPECTRAL, 400, tmp_path)
