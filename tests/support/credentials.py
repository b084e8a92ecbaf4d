"""Files with Content Credentials, signed by authorities that exist only in the test."""

import io
from datetime import UTC, datetime, timedelta

import c2pa
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509.oid import NameOID

SOURCE_TYPES = "http://cv.iptc.org/newscodes/digitalsourcetype/"
C2PA_SIGNING = x509.ObjectIdentifier("1.3.6.1.4.1.62558.2.1")


def action(name, source_type=None, tool=None):
    fields = {
        "action": f"c2pa.{name}",
        "digitalSourceType": source_type and SOURCE_TYPES + source_type,
        "softwareAgent": tool and {"name": tool},
    }
    return {key: value for key, value in fields.items() if value}


GENERATED = action("created", "trainedAlgorithmicMedia", "Dreamer")
CAPTURED = action("created", "digitalCapture")


def _name(organisation, common_name):
    parts = {NameOID.ORGANIZATION_NAME: organisation, NameOID.COMMON_NAME: common_name}
    return x509.Name([x509.NameAttribute(*part) for part in parts.items()])


class Authority:
    def __init__(self):
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._name = _name("Test Authority", "Root")
        self.pem = self._certificate(self._name, self._key, is_authority=True)

    def sign(
        self,
        data,
        *actions,
        signer="Example Labs",
        ingredients=(),
        assertions=(),
        remote_url=None,
        ocsp_url=None,
        trust_anchors=None,
        lifetime=timedelta(days=1),
    ):
        """`ingredients` holds (relationship, file) pairs. `trust_anchors` are those of the editor."""
        key = ec.generate_private_key(ec.SECP256R1())
        certificate = self._certificate(_name(signer, "Signer"), key, ocsp_url=ocsp_url, lifetime=lifetime)
        taken_in = [
            action(name) | {"parameters": {"ingredientIds": [f"part{number}"]}}
            for number, (relationship, _) in enumerate(ingredients)
            if (name := {"parentOf": "opened", "componentOf": "placed"}.get(relationship))
        ]
        steps = sorted(
            [*taken_in, *actions], key=lambda s: s["action"] not in ("c2pa.created", "c2pa.opened")
        )
        manifest = {"assertions": [{"label": "c2pa.actions", "data": {"actions": steps}}, *assertions]}
        settings = {
            "verify": {"remote_manifest_fetch": False, "verify_after_sign": False},
            "builder": {"thumbnail": {"enabled": False}},
            "trust": {"trust_anchors": trust_anchors, "trust_config": C2PA_SIGNING.dotted_string},
        }
        signed = io.BytesIO()
        with (
            c2pa.Context.from_dict(settings) as context,
            c2pa.Builder(manifest, context=context) as builder,
            c2pa.Signer.from_callback(
                lambda claim: key.sign(claim, ec.ECDSA(hashes.SHA256())),
                c2pa.C2paSigningAlg.ES256,
                certificate,
            ) as pen,
        ):
            for number, (relationship, file) in enumerate(ingredients):
                description = {"relationship": relationship, "label": f"part{number}"}
                builder.add_ingredient(description, media_type(file), io.BytesIO(file))
            if remote_url:
                builder.set_remote_url(remote_url)
                builder.set_no_embed()
            builder.sign(pen, media_type(data), io.BytesIO(data), signed)
        return signed.getvalue()

    def _certificate(self, subject, key, is_authority=False, ocsp_url=None, lifetime=timedelta(days=1)):
        now = datetime.now(UTC)
        usage = x509.KeyUsage(not is_authority, *[False] * 4, is_authority, *[False] * 3)
        builder = (
            x509.CertificateBuilder(self._name, subject, key.public_key(), x509.random_serial_number())
            .not_valid_before(now - timedelta(days=1))
            .not_valid_after(now + lifetime)
            .add_extension(x509.BasicConstraints(is_authority, None), critical=True)
            .add_extension(usage, critical=True)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key()), False)
        )
        if not is_authority:
            builder = builder.add_extension(x509.ExtendedKeyUsage([C2PA_SIGNING]), False)
        if ocsp_url:
            responder = x509.AccessDescription(
                x509.AuthorityInformationAccessOID.OCSP, x509.UniformResourceIdentifier(ocsp_url)
            )
            builder = builder.add_extension(x509.AuthorityInformationAccess([responder]), False)
        return builder.sign(self._key, hashes.SHA256()).public_bytes(Encoding.PEM).decode()


def media_type(data):
    marks = {
        b"\xff\xd8": "jpeg",
        b"PNG": "png",
        b"WEBP": "webp",
        b"GIF": "gif",
        b"avif": "avif",
        b"hei": "heic",
    }
    return next(f"image/{name}" for mark, name in marks.items() if mark in data[:12])
