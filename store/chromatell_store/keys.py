"""API keys, and the invitations that make them. Only their hashes are stored."""

import secrets
from datetime import timedelta
from typing import Literal, NamedTuple

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from chromatell.files import sha256_of
from chromatell_store.tables import ApiKey, Invitation, now

INVITATION_HOURS = 24
DEFAULT_NAME = "Extension"
_HOLDER = select(ApiKey.id, ApiKey.name, ApiKey.rate_limit).where(
    ApiKey.key_hash == bindparam("hash"), ApiKey.revoked.is_(None)
)


class Holder(NamedTuple):
    id: int
    name: str
    rate_limit: int | None


def create_key(
    session: Session, name: str, rate_limit: int | None = None, origin: Literal["made", "invited"] = "made"
) -> str:
    key = f"ct_{secrets.token_urlsafe(24)}"
    session.add(ApiKey(name=name, key_hash=_hashed(key), rate_limit=rate_limit, origin=origin))
    session.flush()
    return key


def holder_of(session: Session, key: str) -> Holder | None:
    """Give None unless this is a key, and not revoked."""
    row = session.connection().execute(_HOLDER, {"hash": _hashed(key)}).first()
    return Holder(*row) if row else None


def set_configured_key(session: Session, key: str | None) -> None:
    """Accept the key from the settings, unless an admin revoked it, and no longer the one before."""
    key_hash = _hashed(key) if key else ""
    session.execute(delete(ApiKey).where(ApiKey.origin == "settings", ApiKey.key_hash != key_hash))
    if key and not session.scalar(select(ApiKey.id).where(ApiKey.key_hash == key_hash)):
        session.add(ApiKey(name="CHROMATELL_API_KEY", key_hash=key_hash, origin="settings"))
    session.flush()


def create_invitation(session: Session, name: str = DEFAULT_NAME) -> str:
    session.execute(delete(Invitation).where(Invitation.expires <= now()))
    token = secrets.token_urlsafe(24)
    expires = now() + timedelta(hours=INVITATION_HOURS)
    session.add(Invitation(token_hash=_hashed(token), expires=expires, name=name))
    return token


def use_invitation(session: Session, token: str) -> str | None:
    """Give the name for its key. One statement finds and deletes it, so of two who try only one succeeds."""
    valid = delete(Invitation).where(Invitation.token_hash == _hashed(token), Invitation.expires > now())
    return session.scalar(valid.returning(Invitation.name))


def _hashed(secret: str) -> str:
    # These are long and random, so a slow hash would only slow every request.
    return sha256_of(secret.encode())
