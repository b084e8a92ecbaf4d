"""Take a report that a verdict is wrong, from an extension or from a reviewer's check by hand."""

from contextlib import suppress

from chromatell.errors import CheckError
from chromatell.files import sha256_of
from chromatell_server.services import services
from chromatell_store import images, reports
from chromatell_store.database import writing


def file_report(sha256: str, source: str | bytes, reporter: str, name: str, note: str) -> None:
    """Neither the URL nor the file is believed: only a worker that has hashed the bytes attaches them."""
    if isinstance(source, bytes) and sha256_of(source) != sha256:
        raise CheckError("hash_mismatch", "The image is not the one that has this SHA-256.")
    with services().database() as session:
        known = images.find(session, sha256)
    if known is None:
        services().errands.keep(sha256, source)
    elif not known.has_preview:
        with suppress(CheckError):  # The report counts even without pixels.
            services().errands.keep(sha256, source)
    with writing(services().database) as session:
        if image := images.find(session, sha256):
            reports.add(session, image, reporter, name, note)
