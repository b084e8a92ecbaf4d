"""`chromatell reset-password`: the way back in for someone who can reach the database."""

from sqlalchemy import select
from sqlalchemy.exc import DatabaseError

from chromatell.errors import SetupError
from chromatell_store import accounts
from chromatell_store.database import open_database, writing
from chromatell_store.settings import Settings
from chromatell_store.tables import Account, Event


def reset_password(settings: Settings, name: str) -> str:
    if not settings.database_url and not settings.database_file.is_file():
        raise SetupError(f"There is no database in {settings.data_dir}. See --data-dir.")
    password = accounts.new_password()
    try:
        with writing(open_database(settings.database)) as session:
            account = accounts.by_name(session, name)
            if account is None:
                names = ", ".join(session.scalars(select(Account.name).order_by(Account.name)))
                raise SetupError(f"No account is named {name}. The accounts are: {names}.")
            accounts.set_password(account, password)
            session.add(Event(actor="(command line)", action="reset_password", detail=name))
    except DatabaseError as error:
        raise SetupError(f"The database {settings.database} cannot be used: {error.orig}") from error
    return password
