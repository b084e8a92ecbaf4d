"""The accounts that may sign in to the dashboard."""

import secrets

from sqlalchemy import select
from sqlalchemy.orm import Session
from werkzeug.security import check_password_hash, generate_password_hash

from chromatell_store.tables import Account, Secret

ADMIN = "admin"


def by_name(session: Session, name: str) -> Account | None:
    return session.scalar(select(Account).where(Account.name == name))


def by_session_id(session: Session, session_id: str) -> Account | None:
    return session.scalar(select(Account).where(Account.session_id == session_id))


def authenticate(session: Session, name: str, password: str) -> Account | None:
    account = by_name(session, name)
    return account if account and check_password_hash(account.password_hash, password) else None


def set_password(session: Session, name: str, password: str) -> None:
    """Create the account if need be. A changed password ends its sessions."""
    if authenticate(session, name, password):
        return
    account = by_name(session, name) or Account(name=name)
    account.password_hash = generate_password_hash(password)
    account.session_id = secrets.token_hex(16)
    session.add(account)


def cookie_secret(session: Session) -> str:
    """Give the key that signs session cookies, making it on first use."""
    secret = session.get(Secret, "cookies") or Secret(name="cookies", value=secrets.token_hex(32))
    session.add(secret)
    return secret.value
