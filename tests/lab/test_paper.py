import re
import shutil
import sqlite3
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from click.testing import CliRunner

from chromatell.features.fid import FNCC, WAVELET
from chromatell_lab.paper import sets
from chromatell_lab.paper.metrics import METRICS
from chromatell_server.cli import main
from tests.support.pictures import encoded, picture

ROOT = Path(__file__).parents[2]
IMAGES = 12


@pytest.fixture(scope="module")
def faces(tmp_path_factory):
    """The sources of the main study and of face swaps. Generated pictures are the larger, as in the paper."""
    root, seeds = tmp_path_factory.mktemp("faces"), count()
    swaps = sets.GENERATORS["Face swaps"]
    train = [*sets.EVERY_COPY.fitted, *swaps.fitted, *swaps.scored]
    rows = ["source\tsplit\tlabel\tgenerator\tcontent\trepo"]
    for split, name in [*(("train", name) for name in train), ("test", "real"), ("test", "gan")]:
        label, side = ("real", 100) if "real" in name else ("generated", 140)
        rows.append(f"{name}\t{split}\t{label}\tstylegan2\tface\texample/{name}")
        (folder := root / "original" / split / label / name).mkdir(parents=True)
        for index in range(IMAGES):
            image = picture(next(seeds), label == "generated", (side, side))
            (folder / f"{index}.jpg").write_bytes(encoded(image, quality=90))
    (root / "sources.tsv").write_text("\n".join(rows) + "\n")
    return root


@pytest.fixture(scope="module")
def paper(model_path):
    def run(corpus, folder, *options):
        places = ["--cache", folder / "cache", "--out", folder / "paper.md", "--model", model_path]
        return CliRunner().invoke(
            main, list(map(str, ["paper", corpus, *places, "--wavelet=haar", *options]))
        )

    return run


@pytest.fixture(scope="module")
def finished(paper, faces, tmp_path_factory):
    """The folder of a small seeded run."""
    run = paper(faces, folder := tmp_path_factory.mktemp("paper"), "--no-rivals", "--seed=3")
    assert run.exit_code == 0, run.output
    assert "Left out StarGAN" in run.stderr
    return folder


def table(page, corner):
    """Give the rows of the table with this first cell, each by its columns' names."""
    lines = re.search(rf"^\| {corner} +\|.*?\n\n", page, re.MULTILINE | re.DOTALL)[0].strip().splitlines()
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return [dict(zip(header, row, strict=True)) for row in rows]


def measures(folder):
    with closing(sqlite3.connect(next(folder.rglob("measures.db")))) as database:
        return database.execute("SELECT rowid, name, key FROM kept").fetchall()


def test_a_run_writes_every_study(finished):
    page = (finished / "paper.md").read_text()
    assert "10 + 10 fitted, 2 + 2 scored" in page
    fid, size, *_, product = table(page, "faces")
    assert [fid[name] for name in METRICS] == ["1.000"] * 6 + ["0.000"] * 2
    assert (size["method"], size["AUC"]) == ("size alone", "1.000")
    assert (product["faces"], product["method"]) == ("Unseen", "Chromatell")
    controls = table(page.split("## Controls")[1], "faces")
    assert (controls[2]["method"], controls[2]["AUC"]) == ("size alone", "0.500")
    assert [(row["AP"], row["scored"]) for row in table(page, "AP")] == [("Face swaps", "12 + 12")]
    assert [claim["Holds"] for claim in table(page, "The paper")].count("not tested") == 2
    figures = re.findall(r"!\[.*?\]\((.+?)\)", page)
    assert [(finished / name).read_bytes()[1:4] for name in figures] == [b"PNG"] * 3


def test_a_second_run_measures_nothing_and_writes_the_same_page(paper, faces, finished, tmp_path):
    shutil.copytree(finished / "cache", tmp_path / "cache")
    assert (
        paper(shutil.copytree(faces, tmp_path / "moved"), tmp_path, "--no-rivals", "--seed=3").exit_code == 0
    )
    assert (tmp_path / "paper.md").read_text() == (finished / "paper.md").read_text()
    assert measures(tmp_path) == measures(finished)


@pytest.mark.long
@pytest.mark.timeout(900)
def test_the_rivals_learn_and_stand_in_the_same_tables(paper, faces, tmp_path):
    pytest.importorskip("transformers")
    run = paper(faces, tmp_path)
    assert run.exit_code == 0, run.output
    page = (tmp_path / "paper.md").read_text()
    aucs = {row["method"]: row["AUC"] for row in table(page, "faces")[:4]}
    assert aucs == dict.fromkeys(["FID", "AutoGAN", "FakeSpotter", "size alone"], "1.000")
    assert {"AutoGAN", "FakeSpotter"} < table(page, "AP")[0].keys()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--wavelet=morl", "no discrete wavelet named morl"),
        ("--limit=4", "too few images"),
        ("--seed=0", "`lab` extra"),
    ],
)
def test_what_cannot_work_is_refused_before_any_work(paper, faces, tmp_path, monkeypatch, option, message):
    monkeypatch.setitem(sys.modules, "chromatell_lab.paper.rivals.autogan", None)
    run = paper(faces, tmp_path, option)
    assert (run.exit_code, message in run.stderr) == (1, True), run.output
    assert not list(tmp_path.rglob("measures.db"))


def test_a_missing_source_and_a_broken_file_are_named(paper, corpus, faces, tmp_path):
    assert f"no `train` originals of {sets.CELEBA[0]}" in paper(corpus, tmp_path).stderr
    broken = shutil.copytree(faces, tmp_path / "broken")
    for file in broken.glob(f"*/*/*/{sets.CELEBA[0]}/[0-5].jpg"):
        file.write_bytes(b"")
    assert re.search(r"/\d\.jpg: The file is empty", paper(broken, tmp_path, "--no-rivals").stderr)


def test_the_transformers_default_is_the_winner_on_the_page():
    rows = {row["`fncc`"]: row for row in table((ROOT / "docs/paper.md").read_text(), "`fncc`")}
    assert rows[f"`{FNCC}`"][f"`{WAVELET}`"].startswith("**")
