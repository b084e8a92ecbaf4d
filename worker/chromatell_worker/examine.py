"""What reviewers get to see of a file, beyond its verdict."""

import io
from dataclasses import asdict

import imagehash
from PIL import Image

from chromatell.decode import Picture, file_format
from chromatell.limits import MIN_SIDE
from chromatell.model import Band, Model, band_for
from chromatell.provenance.containers import read_metadata
from chromatell.provenance.exif import read_exif
from chromatell.report import Judgement
from chromatell.subjects import SUBJECTS
from chromatell.verdict import error_rates
from chromatell_store.images import Examination
from chromatell_store.tables import Study
from chromatell_worker.preview import preview, thumbnail
from chromatell_worker.wavelet_pictures import wavelet_pictures

_LONGEST_FACT = 600


def examine(
    picture: Picture, data: bytes, judgement: Judgement, model: Model, keep_pixels: bool
) -> Examination:
    phash, band = perceptual_hash(picture), asdict(_band_of(judgement, picture, model))
    if not keep_pixels:
        return Examination(phash, band)
    is_drawable = picture.short_side >= MIN_SIDE
    drawn, correlations = wavelet_pictures(picture, model.features) if is_drawable else ([], {})
    study = Study(facts=_facts(data), correlations=correlations)
    return Examination(phash, band, study, [preview(picture.image), thumbnail(picture.image), *drawn])


def perceptual_hash(picture: Picture) -> int:
    return int(str(imagehash.phash(picture.image)), 16)


def _band_of(judgement: Judgement, picture: Picture, model: Model) -> Band:
    """A judgement does not name its subject, but it does quote its band's error rates."""
    side = max(picture.short_side, min(band.min_side for band in model.bands))
    bands = [band_for(model.bands, subject, side) for subject in SUBJECTS]
    return next((band for band in bands if error_rates(band) == judgement["error_rates"]), bands[0])


def _facts(data: bytes) -> list[tuple[str, str]]:
    """Only what bears on how it was made. A camera's position and serial number are left behind."""
    metadata = read_metadata(data)
    exif = read_exif(metadata.exif)
    blocks = {"EXIF": metadata.exif, "XMP": metadata.xmp, "Content Credentials": metadata.manifest_store}
    facts = {
        "Format": file_format(data),
        "Size": "{} × {} px, {:,} KB".format(*Image.open(io.BytesIO(data)).size, -(-len(data) // 1024)),
        "Carries": ", ".join(name for name, block in blocks.items() if block)
        or "No EXIF, XMP or credentials",
        "Camera": exif.model,
        "Exposure": "Recorded" if exif.has_exposure else "",
        "User comment": exif.user_comment,
        **{f"Text “{keyword}”": text for keyword, text in metadata.text.items()},
    }
    return [(name, text[:_LONGEST_FACT]) for name, text in facts.items() if text]
