"""Downloads: the current filter as CSV or JSON lines, and the reviewed images for `chromatell train`."""

import csv
import io
import json
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import urlencode

from flask import Response

from chromatell_server.dashboard.access import audit, pages, require_admin
from chromatell_server.dashboard.queue import asked_filter
from chromatell_server.services import services
from chromatell_store import exports
from chromatell_store.database import writing
from chromatell_store.tables import Image, Picture, now

_FOLDERS = {"ai": "generated", "not_ai": "real"}  # the names that `chromatell train` reads
_SOURCES = 10
_FORMULA_STARTS = frozenset("=+-@\uff1d\uff0b\uff0d\uff20")  # and their full-width forms
_README = """\
Images that reviewers decided on: generated/ holds those judged AI, and real/ those judged not AI.

    chromatell train CORPUS THIS_FOLDER --out mine.npz

Train on them beside a corpus, never alone: they are mostly what the model flagged, so no fair sample.
Each file is the stored preview, a JPEG of quality 95 with no metadata, named by the original's SHA-256.
Near-duplicates share a subfolder, which keeps them on one side of every fold.
"""
blueprint = pages("exports")

Steps = Iterable[list[dict[str, Any]]]


@blueprint.get("/export.<any(csv, jsonl):suffix>")
def records(suffix: str) -> Response:
    wanted = asked_filter()
    # A search may name an image, which a later deletion could not take out of the log.
    described = urlencode(wanted.as_query(q=None, like=None, state=wanted.tab))
    with writing(services().database) as session:
        audit(session, "export", f"{suffix}: {described}{', a search' if wanted.is_search else ''}")
    write, media_type = (_as_csv, "text/csv") if suffix == "csv" else (_as_json_lines, "application/x-ndjson")
    return _download(write(exports.records(services().database, wanted)), media_type, suffix)


@blueprint.get("/training.zip")
def training() -> Response:
    require_admin()
    with writing(services().database) as session:
        audit(session, "export", "reviewed images")
    return _download(_as_zip(exports.reviewed_previews(services().database)), "application/zip", "zip")


def _download(chunks: Iterator[bytes], media_type: str, suffix: str) -> Response:
    disposition = f"attachment; filename=chromatell-{now():%Y-%m-%d}.{suffix}"
    return Response(chunks, mimetype=media_type, headers={"Content-Disposition": disposition})


def _as_json_lines(steps: Steps) -> Iterator[bytes]:
    return ("".join(f"{json.dumps(record)}\n" for record in step).encode() for step in steps)


def _as_csv(steps: Steps) -> Iterator[bytes]:
    yield f"{','.join(exports.FIELDS)}\r\n".encode("utf-8-sig")  # Excel takes the mark to mean UTF-8.
    for step in steps:
        text = io.StringIO()
        # Quoted throughout, or a spreadsheet that splits at ";" would find a new cell inside a note.
        csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(cell, record.values()) for record in step)
        yield text.getvalue().encode()


def cell(value: object) -> str:
    text = " ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return f"'{text}" if text.lstrip()[:1] in _FORMULA_STARTS else text


class _Spout(io.BytesIO):
    """Holds what `zipfile` has written until it is drawn off. Not seekable, so nothing is rewritten."""

    def tell(self) -> int:
        raise OSError

    def draw(self) -> bytes:
        data = self.getvalue()
        self.seek(0)
        self.truncate()
        return data


def _as_zip(previews: Iterable[tuple[Image, Picture]]) -> Iterator[bytes]:
    spout = _Spout()
    with zipfile.ZipFile(spout, "w") as archive:
        archive.writestr("README.txt", _README)
        for image, preview in previews:
            if image.decision:
                folder = f"{_FOLDERS[image.decision]}/reviewed-{image.group_id % _SOURCES}"
                archive.writestr(f"{folder}/{image.sha256}.{preview.format}", preview.data)
                yield spout.draw()
    yield spout.draw()
