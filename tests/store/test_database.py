import multiprocessing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from chromatell.errors import SetupError
from chromatell_lab.rig.postgres import new_database
from chromatell_server.first_run import make_missing_credentials, prepare_database
from chromatell_store import keys
from chromatell_store.database import await_tables, migrate, open_engine
from chromatell_store.settings import Settings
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


def prepare(url, together):
    together.wait()
    prepare_database(Settings(database_url=url))
    return make_missing_credentials(Settings(database_url=url))


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_of_processes_that_start_at_once_one_sets_the_database_up(backend, request, tmp_path):
    url = f"sqlite:///{tmp_path}/new/test.db"
    if backend == "postgresql":
        url = str(new_database(request.getfixturevalue("postgres_server")))
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, context.Pool(3) as pool:
        credentials = pool.starmap(prepare, [(url, manager.Barrier(3))] * 3, chunksize=1)
    assert sorted(map(len, credentials)) == [0, 0, 3]


def test_a_worker_makes_no_database_of_its_own(tmp_path):
    with pytest.raises(SetupError, match="CHROMATELL_DATABASE_URL"):
        await_tables(Settings(data_dir=tmp_path).database, seconds=0.2)
    assert list(tmp_path.iterdir()) == []
