"""The certificates whose signers of Content Credentials are trusted."""

import re
import ssl
from pathlib import Path

from chromatell.errors import SetupError
from chromatell.files import sha256_of

_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[\w+/=\s]+-----END CERTIFICATE-----", re.ASCII)


def read_trust_anchors(path: Path | None) -> str:
    """Give a PEM file's certificates. The C2PA library would take a wrong file silently, and trust nobody."""
    if path is None:
        return ""
    try:
        anchors = "".join(f"{block}\n" for block in _CERTIFICATE.findall(path.read_text("latin-1")))
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=anchors)
    except (OSError, ValueError) as error:
        raise SetupError(f"{path} is not a readable file of PEM certificates.") from error
    return anchors


def version_with_anchors(model_version: str, trust_anchors: str) -> str:
    """Judgements are cached by version, and other anchors give other judgements."""
    return f"{model_version}+{sha256_of(trust_anchors.encode())[:8]}" if trust_anchors else model_version
