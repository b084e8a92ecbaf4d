"""The table that describes a corpus's sources, as a spreadsheet or an editor saves it."""

import csv
from pathlib import Path

from chromatell.errors import SetupError

_REQUIRED = ("source", "split", "label", "repo", "content")
_OPTIONAL = ("family", "generator")
_CHOICES = {"split": ("train", "test"), "label": ("real", "generated")}


def read_source_table(table: Path) -> list[dict[str, str]]:
    rows = []
    for cells in _records(table):
        row = {name: cells.get(name, "").strip() for name in (*_REQUIRED, *_OPTIONAL)}
        row |= {name: row[name].lower() for name in ("split", "label", "content", *_OPTIONAL)}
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
            if set(_REQUIRED) <= set(header):
                return [dict(zip(header, row, strict=False)) for row in rows if "".join(row).strip()]
    raise SetupError(f"{table} needs a header with the columns {', '.join(_REQUIRED)}.")
