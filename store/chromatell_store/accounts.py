"""The accounts that may sign in to the dashboard."""

import secrets
from functools import cache

from sqlalchemy import select
from sqlalchemy.orm import Session
from werkzeug.security import check_password_hash, generate_password_hash

from chromatell_store.tables import Account, Role, Secret

ADMIN = "admin"


def by_name(session: Session, name: str) -> Account | None:
    return session.scalar(select(Account).where(Account.name == name))


def by_session_id(session: Session, session_id: str) -> Account | None:
    return session.scalar(select(Account).where(Account.session_id == session_id))


def has_password(account: Account | None, password: str) -> bool:
    """An unknown name takes as long as a wrong password, so that names cannot be told by the clock."""
    return check_password_hash(account.password_hash if account else _nobodys_hash(), password)


def new_password() -> str:
    return secrets.token_urlsafe(12)


def create(session: Session, name: str, role: Role, password: str) -> Account:
    account = Account(name=name, role=role)
    set_password(account, password)
    session.add(account)
    return account


def set_password(account: Account, password: str) -> None:
    account.password_hash = generate_password_hash(password)
    end_sessions(account)


def end_sessions(account: Account) -> None:
    account.session_id = secrets.token_hex(16)


@cache
def _nobodys_hash() -> str:
    return generate_password_hash(secrets.token_hex(32))


def cookie_secret(session: Session) -> str:
    """Give the key that signs session cookies, making it on first use."""
    secret = session.get(Secret, "cookies") or Secret(name="cookies", value=secrets.token_hex(32))
    session.add(secret)
    return secret.value
