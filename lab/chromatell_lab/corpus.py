"""The labelled images on disk: `ROOT/form/split/label/source/`, and a table that describes the sources."""

import csv
from dataclasses import dataclass
from pathlib import Path

from chromatell.errors import SetupError
from chromatell.files import images_in

_COLUMNS = ("source", "split", "label", "repo", "content")
_CHOICES = {"split": ("train", "test"), "label": ("real", "generated")}


@dataclass(frozen=True)
class Source:
    """One folder of images that share a label and an origin."""

    name: str
    generated: bool
    repository: str  # sources that share one are never on both sides of a fold
    is_faces: bool
    files: list[Path]


def read_sources(root: Path, table: Path, form: str, split: str) -> list[Source]:
    """List the sources that have images in one form and split."""
    sources = [
        Source(
            name=row["source"],
            generated=row["label"] == "generated",
            repository=row["repo"],
            is_faces=row["content"] == "face",
            files=images_in(root / form / split / row["label"] / row["source"]),
        )
        for row in _read_table(table)
        if row["split"] == split
    ]
    return [source for source in sources if source.files]


def _read_table(table: Path) -> list[dict[str, str]]:
    rows = []
    for cells in _records(table):
        row = {name: cells.get(name, "").strip() for name in _COLUMNS}
        row |= {name: row[name].lower() for name in ("split", "label", "content")}
        for name, choices in _CHOICES.items():
            if row[name] not in choices:
                raise SetupError(f"{table}: the {name} of {row['source']!r} must be {' or '.join(choices)}.")
        rows.append(row)
    return rows


def _records(table: Path) -> list[dict[str, str]]:
    """Give the filled rows below the header, which is the first line that names all the columns."""
    try:
        lines = table.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise SetupError(f"The table of sources, {table}, cannot be read as UTF-8 text: {error}") from error
    for separator in "\t,;":
        rows = csv.reader(lines, delimiter=separator)
        for cells in rows:
            header = [cell.strip().lower() for cell in cells]
            if set(_COLUMNS) <= set(header):
                return [dict(zip(header, row, strict=False)) for row in rows if "".join(row).strip()]
    raise SetupError(f"{table} needs a header with the columns {', '.join(_COLUMNS)}.")
