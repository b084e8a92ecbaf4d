import pytest

from chromatell.errors import SetupError
from chromatell_lab.corpus import read_sources


@pytest.fixture
def read_edited(corpus, tmp_path):
    def read(edit):
        (tmp_path / "sources.tsv").write_text(edit((corpus / "sources.tsv").read_text()))
        return read_sources(corpus, tmp_path / "sources.tsv", "original", "train")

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
