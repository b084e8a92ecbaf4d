"""Verify Content Credentials with the C2PA library, offline."""

import io
import json
import re
from dataclasses import dataclass

from chromatell.provenance.containers import Metadata
from chromatell.provenance.history import History, Json, read_history
from chromatell.provenance.statement import safe_name
from chromatell.report import Signature

_MAX_COMPRESSED_MANIFESTS = 16
_SETTINGS = {
    "verify": {"remote_manifest_fetch": False, "ocsp_fetch": False},
    "core": {
        "allowed_network_hosts": [],
        "decode_identity_assertions": False,  # These can name a host, which the list above may not stop.
        "max_decompressed_manifest_size_in_mb": 8,
    },
}
# What a signer's certificate may be for. By default, the library refuses some of OpenAI's and Microsoft's.
_KEY_USAGES = (
    "1.3.6.1.4.1.62558.2.1",  # C2PA claims
    "1.3.6.1.4.1.311.76.59.1.9",  # Microsoft's C2PA claims
    "1.3.6.1.5.5.7.3.4",  # email
    "1.3.6.1.5.5.7.3.36",  # documents
)
# The failures that mean changed bytes. The rest are faults of a certificate, a time stamp or the form.
_BROKEN = re.compile(r"(?!timeStamp|cawg).*(\.mismatch|\.missing|\.undeclared|\.unknownBox|Hash\.malformed)")


@dataclass(frozen=True)
class Credentials:
    history: History
    signature: Signature
    signer: str | None = None  # of the last manifest, the one that is bound to this file


_UNREADABLE = Credentials(History(), "tampered")


def read_credentials(data: bytes, metadata: Metadata, trust_anchors: str) -> Credentials | None:
    import c2pa  # Most processes never meet a manifest, and the library is large.

    # The library limits the size of each compressed manifest, but not their number.
    if metadata.manifest_store.count(b"brob") > _MAX_COMPRESSED_MANIFESTS:
        return _UNREADABLE
    trust = {"trust_config": "\n".join(_KEY_USAGES), "trust_anchors": trust_anchors or None}
    with c2pa.Context.from_dict(_SETTINGS | {"trust": trust}) as context:
        try:
            with c2pa.Reader(metadata.media_type, io.BytesIO(data), context=context) as reader:
                return _credentials(json.loads(reader.json()))
        except (c2pa.C2paError.ManifestNotFound, c2pa.C2paError.RemoteManifest):
            return None  # Other standards use the same kind of box.
        except (c2pa.C2paError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
            return _UNREADABLE  # An assertion's data can have any shape.


def _credentials(store: Json) -> Credentials:
    history = read_history(store)
    certificate = store["manifests"][store["active_manifest"]].get("signature_info", {})
    # The library's "issuer" is the organisation that the certificate was issued to.
    signer = safe_name(certificate.get("issuer")) or safe_name(certificate.get("common_name"))
    return Credentials(history, _signature(store["validation_results"]["activeManifest"], history), signer)


def _signature(results: Json, history: History) -> Signature:
    """The library's "Invalid" will not do: it also covers untouched files whose certificate has expired."""
    passed, failed = ({status["code"] for status in results.get(kind, [])} for kind in ("success", "failure"))
    # Some cameras leave their EXIF out of the hash. The library then reports both a match and a mismatch.
    excused = {"assertion.dataHash.mismatch"} if "assertion.dataHash.match" in passed else set()
    is_broken = any(map(_BROKEN.fullmatch, (failed - excused) | history.failures))
    if is_broken or "claimSignature.validated" not in passed:
        return "tampered"
    is_trusted = "signingCredential.trusted" in passed and not failed and not history.failures
    return "trusted" if is_trusted else "signed"
