"""Labelled images on disk: plain `real` and `generated` folders, or a corpus with a table of its sources."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Literal

from chromatell.errors import SetupError
from chromatell.files import images_in
from chromatell_lab.source_table import read_source_table

Split = Literal["train", "test"]
FORMS = ("original", "large", "thumb", "avatar")
FOLDS = 5
_FOLDER_LABELS = {"real": False, "generated": True, "fake": True, "ai": True}

_ART, _RENDERS = ARTWORK_KINDS = ("hand-made art", "renders and game frames")
# The kinds of real image that draw false alarms. Each has a limit of its own.
_KINDS = {
    "faces": {"face"},
    "studio portraits": {"portrait", "people"},
    _RENDERS: {"render", "game"},
    "memes and screenshots": {"meme", "screenshot", "chart", "graphic"},
    _ART: {"art", "illustration", "anime", "painting"},
}


@dataclass(frozen=True)
class Source:
    """Images that share a label and an origin."""

    name: str
    generated: bool
    files: list[Path]
    origin: str  # Sources that share one are never on both sides of a fold. Empty if unknown.
    kind: str  # the generator, or the kind of real image
    is_faces: bool = False
    form: str = FORMS[0]


def read_sources(
    split: Split,
    folders: Sequence[Path] = (),
    real: Sequence[Path] = (),
    generated: Sequence[Path] = (),
    tables: Sequence[Path] = (),
) -> list[Source]:
    """`tables` describe every corpus among `folders`, in place of each one's own `sources.tsv`."""
    if not (folders or real or generated):
        raise SetupError(
            "Name a folder that holds `real` and `generated` folders, or use --real and --generated."
        )
    sources = []
    for folder, is_generated in [*product(real, [False]), *product(generated, [True])]:
        if not (found := _labelled_sources(folder, is_generated)):
            raise SetupError(f"{folder} holds no image files.")
        sources += found
    for folder in folders:
        if any((folder / form).is_dir() for form in FORMS):
            found = _corpus_sources(folder, tables or [folder / "sources.tsv"], split)
        else:
            found = _plain_sources(folder, split)
        if not found:
            raise SetupError(
                f"{folder} has no images in folders named real or generated, "
                f"nor in FORM/{split}/LABEL/SOURCE/ for a source in its table."
            )
        sources += found
    return _with_usable_origins(sources)


def _with_usable_origins(sources: list[Source]) -> list[Source]:
    """A label with too few origins to fill the folds is split, and resampled, image by image."""
    origins = {label: {s.origin for s in sources if s.generated == label} for label in (False, True)}
    return [s if len(origins[s.generated]) >= FOLDS else replace(s, origin="") for s in sources]


def _labelled_sources(folder: Path, generated: bool) -> list[Source]:
    """Each subfolder is a source, and the loose images are one more."""
    files: dict[str, list[Path]] = {}
    for path in images_in(folder):
        *subfolders, _ = path.relative_to(folder).parts
        files.setdefault(subfolders[0] if subfolders else "", []).append(path)
    return [
        Source(name or folder.name, generated, paths, origin=name, kind=name or "unsorted")
        for name, paths in files.items()
    ]


def _plain_sources(root: Path, split: Split) -> list[Source]:
    folders = {path.name.lower(): path for path in sorted(root.iterdir()) if path.is_dir()}
    if split in folders:
        return _plain_sources(folders[split], split)
    return [
        source
        for name, folder in folders.items()
        if name in _FOLDER_LABELS
        for source in _labelled_sources(folder, _FOLDER_LABELS[name])
    ]


def _corpus_sources(root: Path, tables: Sequence[Path], split: Split) -> list[Source]:
    rows = [row for table in tables for row in read_source_table(table) if row["split"] == split]
    return [
        Source(
            name=row["source"],
            generated=row["label"] == "generated",
            files=files,
            origin=row["repo"],
            kind=_kind(row),
            is_faces=row["content"] == "face",
            form=form,
        )
        for form in (FORMS if split == "test" else FORMS[:1])  # Training makes its own copies.
        for row in rows
        if (files := images_in(root / form / split / row["label"] / row["source"]))
    ]


def _kind(row: dict[str, str]) -> str:
    if row["label"] == "generated":
        return row["generator"] or "unknown"
    named = (
        kind for word in (row["content"], row["family"]) for kind, words in _KINDS.items() if word in words
    )
    return next(named, "other photos")
