import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from chromatell.errors import SetupError
from chromatell_store import keys
from chromatell_store.database import migrate, open_engine
from chromatell_store.tables import Base


def test_the_migrations_build_the_tables_that_the_code_uses(database_url):
    with open_engine(database_url).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_migrating_again_keeps_the_records(database, database_url):
    with database.begin() as session:
        key = keys.create_key(session, "Kept")
    migrate(database_url)
    with database() as session:
        assert keys.holder_of(session, key).name == "Kept"


def test_a_later_releases_database_is_refused(database, database_url):
    with database.begin() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SetupError, match="newer Chromatell"):
        migrate(database_url)
