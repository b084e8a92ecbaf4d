"""Open the database and bring its tables up to date."""

import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, func, inspect, select
from sqlalchemy.orm import Session, sessionmaker

from chromatell.errors import SetupError

Database = sessionmaker[Session]

# Also what a full disk gives. The last is the pool's, when every connection hangs.
DATABASE_AWAY = (exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError)

log = logging.getLogger(__name__)
_VARIABLES = "CHROMATELL_DATABASE_URL and CHROMATELL_DATA_DIR"
_PATIENCE = 15  # seconds, for another writer or for a server that has gone silent
_PSYCOPG = {
    # A prepared statement's one plan would not suit both a rare host and a common one.
    "prepare_threshold": None,
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "tcp_user_timeout": 1000 * _PATIENCE,
}
_WRITERS_LOCK = 0x6368726F6D61  # any number that no other program uses in this PostgreSQL database


def open_engine(url: URL) -> Engine:
    is_sqlite = url.get_backend_name() == "sqlite"
    engine = create_engine(
        url,
        hide_parameters=True,  # They hold URLs and hashes of secrets, which have no place in a log.
        pool_pre_ping=not is_sqlite,
        pool_timeout=_PATIENCE,
        connect_args=_PSYCOPG if url.get_driver_name() == "psycopg" else {},
    )
    if is_sqlite:
        event.listen(engine, "connect", _set_up_sqlite)
    return engine


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    for pragma in ("foreign_keys=ON", "secure_delete=ON", f"busy_timeout={1000 * _PATIENCE}"):
        connection.execute(f"PRAGMA {pragma}")


def open_database(url: URL) -> Database:
    return sessionmaker(open_engine(url), expire_on_commit=False)


@contextmanager
def writing(database: Database) -> Iterator[Session]:
    """A transaction that no other writer overlaps, so that what it has read stays true until it commits."""
    with database.begin() as session:
        if session.connection().dialect.name != "sqlite":  # A writer's machine may die with the lock in hand.
            limits = ("lock_timeout", _PATIENCE), ("idle_in_transaction_session_timeout", 4 * _PATIENCE)
            session.execute(select(*(func.set_config(name, f"{seconds}s", True) for name, seconds in limits)))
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


def await_tables(url: URL, seconds: float = 60) -> None:
    """A worker makes no tables, or one that is given the wrong database would file its flags there unseen."""
    start, has_warned = time.monotonic(), False
    while not _has_tables(url):
        waited = time.monotonic() - start
        if waited >= seconds:
            raise SetupError(
                f"The database {url} is away, or `chromatell serve` has not set it up. See {_VARIABLES}."
            )
        if waited > 5 and not has_warned:
            has_warned = True
            log.warning("Waiting for `chromatell serve` to set up the database %s", url)
        time.sleep(0.1)


def _has_tables(url: URL) -> bool:
    if url.get_backend_name() == "sqlite" and not Path(url.database or "").exists():
        return False  # Connecting would make it.
    engine = open_engine(url)
    try:
        return inspect(engine).has_table("alembic_version")
    except exc.DatabaseError:
        return False
    finally:
        engine.dispose()


def _make_private_file(path: Path) -> None:
    """It holds the key that signs cookies, and its folder may be one that others can read."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():  # Closing it would drop the locks of this process's connections.
            path.touch(mode=0o600)
    except OSError as error:
        raise SetupError(
            f"The folder {path.parent} cannot be used: {error.strerror}. See {_VARIABLES}."
        ) from error


def migrate(url: URL) -> None:
    # Only `serve` migrates, and the other processes start faster without Alembic.
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError
    from filelock import FileLock

    if url.get_backend_name() == "sqlite":
        _make_private_file(Path(url.database or ""))
    config = Config()
    config.set_main_option("script_location", "chromatell_store:migrations")
    engine = open_engine(url)
    try:
        # SQLite does not wait its turn to change the journal's mode.
        one_at_a_time = FileLock(f"{url.database}.lock") if engine.name == "sqlite" else nullcontext()
        with one_at_a_time, engine.begin() as connection:
            if engine.name == "sqlite":
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")  # readers need not wait for writers
            _wait_for_other_writers(connection)
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except exc.DatabaseError as error:
        raise SetupError(f"The database {url} cannot be opened: {error.orig}. See {_VARIABLES}.") from error
    except CommandError as error:
        raise SetupError(f"The database {url} needs a newer Chromatell: {error}") from error
    finally:
        engine.dispose()
