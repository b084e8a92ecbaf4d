from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sklearn import metrics

from chromatell_lab.paper import claims, sets
from chromatell_lab.paper.choices import Aucs
from chromatell_lab.paper.densities import channel_densities
from chromatell_lab.paper.gauge import Gauge, each
from chromatell_lab.paper.metrics import from_margins
from chromatell_lab.paper.results import FID, RIVALS, Comparison
from chromatell_lab.paper.samples import Sample, Split, counts
from chromatell_lab.paper.treatments import BLUR, JPEG, NOISE, RESIZE, SMALL, Treatment
from chromatell_lab.source_table import read_source_table
from tests.support.pictures import picture


def saved(folder, name, image, generated=False):
    image.save(path := folder / f"{name}.png")
    return Sample(path, str(name), generated)


def test_the_metrics_are_those_of_a_balanced_test_set():
    generated = np.arange(60) < 20
    margins = np.random.default_rng(0).normal(generated - 0.5)
    truth, values = (np.r_[column[:20], column] for column in (generated, margins))
    (_, fpr), (fnr, _) = metrics.confusion_matrix(truth, values > 0, normalize="true")
    by_flag = (metrics.precision_score, metrics.recall_score, metrics.f1_score, metrics.accuracy_score)
    by_rank = (metrics.average_precision_score, metrics.roc_auc_score)
    expected = [*(f(truth, values > 0) for f in by_flag), *(f(truth, values) for f in by_rank), fpr, fnr]
    assert list(from_margins(generated, margins).metrics().values()) == pytest.approx(expected)


def test_a_split_is_five_to_one_by_seed_and_leaves_the_test_split_alone(corpus):
    sources = sets.Sources(
        [f"train-{label}-{number}" for label in ("real", "generated") for number in (0, 1)]
    )
    first, again, other = (sets.Corpus(corpus, [], seed, 6).split(sources) for seed in (1, 1, 2))
    assert (counts(first.fitted), counts(first.scored)) == ((10, 10), (2, 2))
    assert not set(first.fitted) & set(first.scored)
    assert first == again != other
    with pytest.raises(sets.MissingSourceError):
        sets.Corpus(corpus, [], 1, None).split(sets.Sources(["test-real-0", "test-generated-0"]))


def test_a_face_and_its_edit_are_cut_from_one_row_and_fall_on_one_side(tmp_path):
    rows, columns = np.indices((24 * 128, 10 * 128)) // 128
    sheet = Image.fromarray(np.dstack([rows, columns, columns]).astype(np.uint8))
    table = ["source,split,label,content,repo"]
    for name, label in zip(sets.OTHER_GANS["StarGAN"].fitted, ("real", "generated"), strict=True):
        table.append(f"{name},train,{label},face,example/sheets")
        (folder := tmp_path / "original/train" / label / name).mkdir(parents=True)
        sheet.save(folder / "sheet.png")
    (tmp_path / "sources.tsv").write_text("\n".join(table))
    scored = sets.Corpus(tmp_path, [], 0, None).split(sets.OTHER_GANS["StarGAN"]).scored
    tiles = {False: set(), True: set()}
    for sample in scored:
        [(_, (row, column, _))] = sample.image().getcolors()
        assert (column > 0) == sample.generated
        tiles[sample.generated].add(row)
    assert tiles[False] == tiles[True]
    assert len(tiles[True]) == 4


def test_the_papers_own_sources_are_all_listed_and_used():
    listed = read_source_table(Path(__file__).parents[2] / "lab/paper_sources/sources.tsv")
    used = {name for sources in sets.GENERATORS.values() for name in (*sources.fitted, *sources.scored)}
    assert {row["source"] for row in listed} == {name for name in used if name.startswith("paper-")}


def test_each_treatment_does_what_it_says():
    def after(treatment, image):
        return np.asarray(treatment.apply(image, np.random.default_rng(0)), float)

    grey, photo = Image.new("RGB", (200, 160), "grey"), picture(1, generated=False)
    assert after(Treatment(NOISE, 16), grey).var() == pytest.approx(16, rel=0.03)
    assert after(Treatment(RESIZE, 0.25), grey).shape == (40, 50, 3)
    assert after(SMALL, grey).shape == (128, 128, 3)
    mild, harsh = (np.abs(after(Treatment(JPEG, quality), photo) - photo).mean() for quality in (90, 30))
    assert 0 < mild < harsh
    grey.putpixel((9, 9), (255, 128, 128))
    assert (after(Treatment(BLUR, 4), grey) != 128).sum(axis=(0, 1)).tolist() == [9, 0, 0]


def test_a_stopped_measure_resumes(tmp_path):
    samples = [saved(tmp_path, width, Image.new("RGB", (width, 5))) for width in range(1, 21)]
    seen = []
    measure = each("Width", lambda image: seen.append(image.width) or image.width)
    Gauge(tmp_path)(samples[:12], measure)
    assert Gauge(tmp_path)(samples[::-1], measure).ravel().tolist() == list(range(20, 0, -1))
    assert sorted(seen) == list(range(1, 21))


def test_densities_coincide_only_where_the_channels_do(tmp_path):
    grey = picture(1, generated=False).convert("L")
    tinted = Image.merge("RGB", [grey, grey, grey.point(lambda value: value // 4)])
    samples = [saved(tmp_path, "grey", grey), saved(tmp_path, "tinted", tinted, generated=True)]
    real, generated = channel_densities(Gauge(tmp_path), "haar", samples)
    assert real.gaps.tolist() == [0, 0]
    assert generated.gaps.min() > 0.1
    assert real.curves[0, 0].mean() * 510 == pytest.approx(1, rel=0.01)


@pytest.mark.parametrize(("own", "verdict"), [(0.95, claims.YES), (0.9002, claims.TIE), (0.8, claims.NO)])
def test_a_setting_is_best_only_if_it_beats_the_rest(own, verdict):
    aucs = {"own": Aucs(own, 0), "second": Aucs(0.9, 1), "third": Aucs(0.5, 1)}
    assert claims.best_of(aucs, "own")[1] == verdict


def test_targets_are_judged_level_by_level_and_gan_by_gan():
    assert claims.robust(BLUR, [1, 0.96, 0.96])[1] == claims.YES
    assert claims.robust(BLUR, [1, 0.95, 0.7]) == (
        "0.700 to 1.000 from 0.5 to 2; missed at 1, 2",
        claims.PARTLY,
    )
    assert claims.robust(BLUR, [0.9] * 3)[1] == claims.NO
    assert claims.mostly_over({"a": 0.95, "b": 0.91, "c": 0.5})[1] == claims.YES
    assert claims.mostly_over({"a": 0.95, "b": 0.9})[1] == claims.NO


def test_being_ahead_takes_lower_error_rates_and_both_rivals():
    generated = np.array([False, False, True, True])
    perfect, poor = (from_margins(generated, np.array(row)) for row in ([-1, -1, 1, 1], [1, -1, 1, -1]))

    def verdict(*scores):
        return claims.ahead(Comparison(Split([], []), dict(zip((FID, *RIVALS), scores, strict=True)), None))[
            1
        ]

    assert verdict(perfect, poor, poor) == claims.YES
    assert verdict(perfect, poor, perfect) == claims.TIE
    assert verdict(poor, poor, perfect) == claims.NO
