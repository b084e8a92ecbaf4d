"""Read forms, query strings and uploads."""

import re
from typing import Annotated

from flask import request
from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints
from werkzeug.datastructures import FileStorage, MultiDict

from chromatell.errors import CheckError
from chromatell.limits import MAX_BYTES, refuse_large_file
from chromatell_store.reports import MAX_NOTE

MOST_FILES = 10
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def printable(text: str) -> str:
    """Also undoes a form's CRLF, which would count double against a limit. PostgreSQL refuses a NUL."""
    return _CONTROL.sub("", text).strip()


Note = Annotated[str, Field(max_length=MAX_NOTE), BeforeValidator(printable)]
Name = Annotated[str, Field(min_length=1, max_length=80), BeforeValidator(printable)]
Sha256 = Annotated[str, StringConstraints(pattern=r"^[0-9a-fA-F]{64}$"), AfterValidator(str.lower)]


def filled(fields: "MultiDict[str, str]") -> dict[str, str]:
    """A browser sends the fields that were left empty too."""
    return {name: value for name, value in fields.items() if value.strip() and name != "csrf_token"}


def allow_files(count: int) -> None:
    """Call this before anything reads the request's form."""
    request.max_content_length = count * MAX_BYTES + (1 << 19)  # and the form's other fields


def read_file(file: FileStorage) -> bytes:
    data = file.read(MAX_BYTES + 1)
    refuse_large_file(len(data))
    if not data:
        raise CheckError("empty", "The file is empty.")
    return bytes(data)
