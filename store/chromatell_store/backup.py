"""Backups. One is an SQLite file whichever database it came from, and can be restored to either kind."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, Connection, Table, exc, func, select, text

from chromatell.errors import SetupError
from chromatell_store.database import await_tables, migrate, open_database, open_engine, writing
from chromatell_store.tables import Base

_ROWS_AT_ONCE = 200  # Some hold pictures.
_REVISION = text("SELECT version_num FROM alembic_version")


def back_up(database: URL, file: Path) -> int:
    """Give the number of rows. The file appears only once it is whole."""
    if file.exists():
        raise SetupError(f"{file} exists already. Name a new file.")
    await_tables(database, seconds=0)
    with _named_failure("The backup failed"), TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder, "backup")
        migrate(_url_of(draft))
        with _snapshot(database) as source, _filling(_url_of(draft)) as target:
            if source.scalar(_REVISION) != target.scalar(_REVISION):
                raise SetupError("Back up with the version of Chromatell that last served this database.")
            rows = _copy(source, target)
        draft.chmod(0o600)  # It holds the key that signs cookies.
        draft.rename(file)
    return rows


def restore(file: Path, database: URL) -> int:
    """Give the number of rows. It restores all of them or none."""
    with _named_failure("Nothing was restored"), TemporaryDirectory() as folder:
        copy = _url_of(shutil.copyfile(file, Path(folder, "backup")))
        try:
            await_tables(copy, seconds=0)
        except SetupError:
            raise SetupError(f"{file} is not a backup of Chromatell's.") from None
        migrate(copy)  # An earlier version may have made it.
        migrate(database)
        with _snapshot(copy) as source, _filling(database) as target:
            if any(target.scalar(select(1).select_from(table).limit(1)) for table in _tables()):
                raise SetupError(f"The database {database} is not empty. Restore to a new one.")
            return _copy(source, target)


def _copy(source: Connection, target: Connection) -> int:
    count = 0
    for table in _tables():
        for rows in source.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)).partitions():
            target.execute(table.insert(), [row._asdict() for row in rows])
            count += len(rows)
        if target.dialect.name == "postgresql" and (serial := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, serial.name)
            target.execute(select(func.setval(sequence, func.max(serial))))
    return count


def _tables() -> list[Table]:
    """Each comes after those that it refers to."""
    return Base.metadata.sorted_tables


@contextmanager
def _snapshot(url: URL) -> Iterator[Connection]:
    engine = open_engine(url)
    try:
        with engine.connect() as connection:
            is_sqlite = engine.name == "sqlite"
            connection.exec_driver_sql(
                "BEGIN" if is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield connection
    finally:
        engine.dispose()


@contextmanager
def _filling(url: URL) -> Iterator[Connection]:
    database = open_database(url)
    try:
        with writing(database) as session:
            yield session.connection()
        if url.get_backend_name() == "sqlite":  # Closing would do it too, but would not tell of a full disk.
            with database() as session:
                session.execute(text("PRAGMA wal_checkpoint(TRUNCATE)"))
    finally:
        database.kw["bind"].dispose()


@contextmanager
def _named_failure(what: str) -> Iterator[None]:
    try:
        yield
    except exc.DBAPIError as error:
        raise SetupError(f"{what}: {error.orig}") from error
    except OSError as error:
        raise SetupError(f"{what}: {error.strerror}.") from error


def _url_of(file: Path) -> URL:
    return URL.create("sqlite", database=str(file))
