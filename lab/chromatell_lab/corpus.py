"""The labelled images on disk: `ROOT/form/split/label/source/`, and a table that describes the sources."""

import csv
from dataclasses import dataclass
from pathlib import Path

from chromatell.errors import SetupError
from chromatell.files import images_in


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
    try:
        with table.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        sources = [
            Source(
                name=row["source"],
                generated=row["label"] == "generated",
                repository=row["repo"],
                is_faces=row["content"] == "face",
                files=images_in(root / form / split / row["label"] / row["source"]),
            )
            for row in rows
            if row["split"] == split
        ]
    except OSError as error:
        raise SetupError(f"The table of sources, {table}, cannot be read: {error.strerror}.") from error
    except KeyError as error:
        raise SetupError(f"{table} must be tab-separated and have a column named {error}.") from error
    return [source for source in sources if source.files]
