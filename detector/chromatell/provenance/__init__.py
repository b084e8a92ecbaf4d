"""What a file's own metadata says of how it was made. Neither the pixels nor the network are used."""

from chromatell.provenance.containers import read_metadata
from chromatell.provenance.credentials import read_credentials
from chromatell.provenance.findings import Findings, findings_from
from chromatell.provenance.labels import read_label

__all__ = ["Findings", "read_provenance"]


def read_provenance(data: bytes, trust_anchors: str = "") -> Findings:
    """Read an image file's provenance. Broken metadata raises nothing.

    `trust_anchors` holds PEM certificates. Without any, no signer is trusted.
    """
    metadata = read_metadata(data)
    credentials = read_credentials(data, metadata, trust_anchors) if metadata.manifest_store else None
    return findings_from(credentials, read_label(metadata))
