"""Make the database, the admin's password and an API key."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from chromatell_store import accounts, keys
from chromatell_store.database import migrate, open_database, writing
from chromatell_store.settings import Settings
from chromatell_store.tables import Account, ApiKey


def prepare_database(settings: Settings) -> None:
    migrate(settings.database)
    with writing(open_database(settings.database)) as session:
        if settings.admin_password:
            _configure_admin(session, settings.admin_password.get_secret_value())
        keys.set_configured_key(session, settings.api_key.get_secret_value() if settings.api_key else None)
        accounts.cookie_secret(session)  # now, so that API processes do not race to make it


def make_missing_credentials(settings: Settings) -> dict[str, str]:
    """Give them by name. They cannot be read back later, so call this only once the start has succeeded."""
    made = {}
    with writing(open_database(settings.database)) as session:
        if session.scalar(select(Account.id).limit(1)) is None:
            made["Username"], made["Password"] = accounts.ADMIN, accounts.new_password()
            accounts.create(session, accounts.ADMIN, "admin", made["Password"])
        if session.scalar(select(ApiKey.id).limit(1)) is None:
            made["API key"] = keys.create_key(session, "First run")
    return made


def _configure_admin(session: Session, password: str) -> None:
    account = accounts.by_name(session, accounts.ADMIN)
    if account is None:
        accounts.create(session, accounts.ADMIN, "admin", password)
    elif not accounts.has_password(account, password):  # An unchanged password ends no session.
        accounts.set_password(account, password)
