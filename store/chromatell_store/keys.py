"""API keys, and the invitations that make them. Only their hashes are stored."""

import secrets
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from chromatell.files import sha256_of
from chromatell_store.tables import ApiKey, Invitation, now

INVITATION_HOURS = 24
_FROM_SETTINGS = "CHROMATELL_API_KEY"


def create_key(session: Session, name: str) -> str:
    key = f"ct_{secrets.token_urlsafe(24)}"
    session.add(ApiKey(name=name, key_hash=_hashed(key)))
    return key


def key_name(session: Session, key: str) -> str | None:
    """Give the name of a key, or None if it is not one."""
    return session.scalar(select(ApiKey.name).where(ApiKey.key_hash == _hashed(key)))


def set_configured_key(session: Session, key: str | None) -> None:
    """Accept the key from the settings, and no longer the one that they held before."""
    session.execute(delete(ApiKey).where(ApiKey.name == _FROM_SETTINGS))
    if key and not key_name(session, key):
        session.add(ApiKey(name=_FROM_SETTINGS, key_hash=_hashed(key)))


def create_invitation(session: Session) -> str:
    session.execute(delete(Invitation).where(Invitation.expires <= now()))
    token = secrets.token_urlsafe(24)
    session.add(Invitation(token_hash=_hashed(token), expires=now() + timedelta(hours=INVITATION_HOURS)))
    return token


def use_invitation(session: Session, token: str) -> bool:
    """One statement finds and deletes it, so that of two who try at once only one succeeds."""
    valid = delete(Invitation).where(Invitation.token_hash == _hashed(token), Invitation.expires > now())
    return session.scalar(valid.returning(Invitation.token_hash)) is not None


def _hashed(secret: str) -> str:
    # These are long and random, so a slow hash would only slow every request.
    return sha256_of(secret.encode())
