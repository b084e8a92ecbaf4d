import threading
from contextlib import ExitStack, contextmanager

import hypothesis
import pytest
from sqlalchemy import URL
from werkzeug.serving import make_server

from chromatell_lab.rig.moderator import Moderator
from chromatell_lab.rig.postgres import new_database
from chromatell_server.app import create_app
from chromatell_store import accounts
from chromatell_store.database import migrate, open_database, writing
from chromatell_store.settings import Settings

PASSWORD = "a long password"
on_both_databases = pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
reusing_fixtures = hypothesis.settings(
    max_examples=40, suppress_health_check=[hypothesis.HealthCheck.function_scoped_fixture]
)


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def database_url(backend, request, tmp_path):
    if backend == "sqlite":
        url = URL.create("sqlite", database=str(tmp_path / "test.db"))
    else:
        url = new_database(request.getfixturevalue("postgres_server"))
    migrate(url)
    return url


@pytest.fixture
def database(database_url):
    sessions = open_database(database_url)
    yield sessions
    sessions.kw["bind"].dispose()


@contextmanager
def serving(application):
    server = make_server("127.0.0.1", 0, application, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()


@pytest.fixture
def settings(redis_url, database_url):
    return Settings(redis_url=redis_url, database_url=database_url.render_as_string(False))


@pytest.fixture
def site(settings):
    """The address of the pages, served from this process, on empty stores and with no worker."""
    app = create_app(settings)
    with serving(app) as url:
        yield url
    app.extensions["chromatell"].database.kw["bind"].dispose()


@pytest.fixture
def hire(site, database):
    """Makes an account, and signs it in."""
    with ExitStack() as stack:

        def sign_in(name, role="reviewer"):
            with writing(database) as session:
                accounts.create(session, name, role, PASSWORD)
            return stack.enter_context(Moderator(site, name, PASSWORD))

        yield sign_in


@pytest.fixture
def admin(hire):
    return hire("admin", "admin")
