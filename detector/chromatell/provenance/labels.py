"""What a file's unsigned metadata says, all of it taken together."""

from chromatell.provenance.containers import Metadata
from chromatell.provenance.exif import Exif, read_exif
from chromatell.provenance.generators import json_object, read_settings
from chromatell.provenance.statement import Statement, claim_of, safe_name
from chromatell.provenance.xmp import AI_SYSTEM, AIGC_LABEL, SOURCE_TYPE, read_xmp


def read_label(metadata: Metadata) -> Statement | None:
    """Give the claim about AI, if there is one. Where labels disagree, the milder one holds."""
    xmp, exif = read_xmp(metadata.xmp), read_exif(metadata.exif)
    found = (
        read_settings(metadata.text, exif),
        Statement(claim_of(xmp.get(SOURCE_TYPE)), safe_name(xmp.get(AI_SYSTEM))),
        _china_label(xmp.get(AIGC_LABEL) or metadata.text.get("AIGC"), exif),
    )
    statements = [statement for statement in found if statement and statement.claim != "neither"]
    return min(statements, key=lambda statement: statement.claim == "made", default=None)


def _china_label(text: str | None, exif: Exif) -> Statement | None:
    """The label of GB 45438-2025: 1 is generated or synthesised. 2 and 3 are only guesses."""
    label = json_object(text or exif.user_comment)
    if "AIGC" in label:
        label = json_object(label["AIGC"])
    if str(label.get("Label")) != "1" or "ContentProducer" not in label:
        return None
    # The label has no value for an edit, so a camera's exposure has to tell.
    return Statement("edited" if exif.has_exposure else "made")
