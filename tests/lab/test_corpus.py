from pathlib import Path

import pytest

from chromatell.errors import SetupError
from chromatell_lab.corpus import read_sources
from chromatell_lab.source_table import read_source_table


@pytest.fixture
def read_edited(corpus, tmp_path):
    def read(edit):
        (tmp_path / "sources.tsv").write_text(edit((corpus / "sources.tsv").read_text()))
        return read_sources("train", [corpus], tables=[tmp_path / "sources.tsv"])

    return read


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("source\tsplit", "\ufeffSource\tSPLIT"),
        ("\tgenerated\t", '\t"Generated"\t'),
        ("\tface\t", "\tFace\t"),
        ("\t", " \t "),
        ("\t", ";"),
        ("source\tsplit", "My sources\n\nsource\tsplit"),
        ("\n", "\r\n\t\t\r\n"),
    ],
)
def test_a_table_as_people_save_it_reads_the_same(read_edited, old, new):
    clean = read_edited(str)
    assert len(clean) == 10
    assert read_edited(lambda text: text.replace(old, new)) == clean


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("\tgenerated\t", "\tfake\t", "must be real or generated"), ("\trepo\n", "\n", "needs a header")],
)
def test_what_cannot_be_understood_is_named(read_edited, old, new, cause):
    with pytest.raises(SetupError, match=cause):
        read_edited(lambda text: text.replace(old, new))


def write_files(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def outline(sources):
    return sorted(
        ((source.name, source.generated, len(source.files)) for source in sources), key=lambda row: row[1]
    )


@pytest.mark.parametrize(("real", "generated"), [("real", "generated"), ("REAL", "Fake"), ("Real", "ai")])
def test_plain_folders_have_a_source_for_each_subfolder(tmp_path, real, generated):
    write_files(
        tmp_path, f"{real}/a.JPG", f"{real}/notes.txt", f"{generated}/flux/a.png", f"{generated}/flux/2/b.png"
    )
    expected = [(real, False, 1), ("flux", True, 2)]
    assert outline(read_sources("train", [tmp_path])) == expected
    assert (
        outline(read_sources("train", real=[tmp_path / real], generated=[tmp_path / generated])) == expected
    )


def test_plain_folders_may_be_split(tmp_path):
    write_files(tmp_path, "train/real/a.jpg", "train/real/b.jpg", "Test/real/c.jpg")
    assert outline(read_sources("train", [tmp_path])) == [("real", False, 2)]
    assert outline(read_sources("test", [tmp_path])) == [("real", False, 1)]


def test_a_folder_without_labelled_images_is_named(tmp_path):
    write_files(tmp_path, "holiday/a.jpg")
    with pytest.raises(SetupError, match="no images in folders named real or generated"):
        read_sources("train", [tmp_path])


def test_the_added_sources_are_for_training_and_each_has_its_images_listed():
    folder = Path(__file__).parents[2] / "lab/added_sources"
    sources = read_source_table(folder / "sources.tsv")
    listed = {line.split("\t")[0] for line in (folder / "images.tsv").read_text().splitlines()[1:]}
    assert {(row["source"], row["split"]) for row in sources} == {(name, "train") for name in listed}
