"""Open the database and bring its tables up to date."""

from sqlalchemy import URL, Engine, create_engine
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session, sessionmaker

from chromatell.errors import SetupError

Database = sessionmaker[Session]


def open_engine(url: URL) -> Engine:
    # Parameters hold URLs and hashes of secrets, which have no place in a log.
    return create_engine(url, hide_parameters=True, pool_pre_ping=url.get_backend_name() != "sqlite")


def open_database(url: URL) -> Database:
    return sessionmaker(open_engine(url), expire_on_commit=False)


def migrate(url: URL) -> None:
    # Only `serve` migrates, and the other processes start faster without Alembic.
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config()
    config.set_main_option("script_location", "chromatell_store:migrations")
    engine = open_engine(url)
    try:
        with engine.begin() as connection:
            if engine.name == "sqlite":
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")  # readers need not wait for writers
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # or the driver commits each DDL statement
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except OperationalError as error:
        raise SetupError(f"The database {url} cannot be opened: {error.orig}") from error
    except CommandError as error:
        raise SetupError(f"The database {url} needs a newer Chromatell: {error}") from error
    finally:
        engine.dispose()
