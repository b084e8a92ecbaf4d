"""Tell whether an image was made by AI: `chromatell.check("photo.jpg")`."""

import os
from pathlib import Path

from chromatell.errors import CheckError
from chromatell.report import Report

__all__ = ["CheckError", "Report", "check"]


def check(
    image: str | os.PathLike[str] | bytes,
    *,
    model: str | os.PathLike[str] | None = None,
    trust_anchors: str | os.PathLike[str] | None = None,
) -> Report:
    """Judge an image, given as a path or as the bytes of its file.

    `model` names a file made by `chromatell train`, to use in place of the shipped one.
    `trust_anchors` names a PEM file of the authorities whose signers of Content Credentials are trusted.
    Raises `CheckError` when the input is not an image that can be read.
    """
    # Imported here so that the API process, which needs only the types, stays free of NumPy and the model.
    from chromatell.detector import load_detector
    from chromatell.files import SHIPPED_MODEL, read_image

    detector = load_detector(Path(model or SHIPPED_MODEL), Path(trust_anchors) if trust_anchors else None)
    if isinstance(image, str | os.PathLike):
        return Report(input=os.fspath(image), **detector.judge(read_image(Path(image))))
    return Report(input=None, **detector.judge(image))
