"""Open the database and bring its tables up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, select
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session, sessionmaker

from chromatell.errors import SetupError

Database = sessionmaker[Session]

_WRITERS_LOCK = 0x6368726F6D61  # any number that no other program uses in this PostgreSQL database


def open_engine(url: URL) -> Engine:
    is_sqlite = url.get_backend_name() == "sqlite"
    engine = create_engine(
        url,
        hide_parameters=True,  # They hold URLs and hashes of secrets, which have no place in a log.
        pool_pre_ping=not is_sqlite,
        # A prepared statement's one plan would not suit both a rare host and a common one.
        connect_args={"prepare_threshold": None} if url.get_driver_name() == "psycopg" else {},
    )
    if is_sqlite:
        event.listen(engine, "connect", _set_up_sqlite)
    return engine


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    for pragma in ("foreign_keys=ON", "secure_delete=ON", "busy_timeout=15000"):
        connection.execute(f"PRAGMA {pragma}")


def open_database(url: URL) -> Database:
    return sessionmaker(open_engine(url), expire_on_commit=False)


@contextmanager
def writing(database: Database) -> Iterator[Session]:
    """A transaction that no other writer overlaps, so that what it has read stays true until it commits."""
    with database.begin() as session:
        _wait_for_other_writers(session.connection())
        yield session


def _wait_for_other_writers(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(select(func.pg_advisory_xact_lock(_WRITERS_LOCK)))


def drop_deleted_bytes(database: Database) -> None:
    """SQLite's log would go on holding them. PostgreSQL's are left to its vacuum."""
    with database() as session:
        if session.connection().dialect.name == "sqlite":
            session.connection().exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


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
            _wait_for_other_writers(connection)
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except OperationalError as error:
        raise SetupError(f"The database {url} cannot be opened: {error.orig}") from error
    except CommandError as error:
        raise SetupError(f"The database {url} needs a newer Chromatell: {error}") from error
    finally:
        engine.dispose()
