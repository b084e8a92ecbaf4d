from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings
from sqlalchemy import URL

from chromatell_lab.rig.host import Host
from chromatell_lab.rig.postgres import postgres
from chromatell_lab.rig.service import Service, run_command, wait_until
from chromatell_server.children import stop
from chromatell_server.local_redis import start_redis
from chromatell_store.cache import connect
from chromatell_store.database import migrate, open_database
from tests.support.corpus import write_corpus
from tests.support.credentials import Authority

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="session")
def model_path(corpus, tmp_path_factory):
    """A model trained on synthetic pictures, so that tests know the right verdicts."""
    folder = tmp_path_factory.mktemp("model")
    training = run_command(
        "train", corpus, "--features=spectral", "--out", folder / "model.npz", "--cache", folder
    )
    assert training.returncode == 0, training.stderr
    return folder / "model.npz"


@pytest.fixture(scope="session")
def authority():
    """`service` trusts what this signs."""
    return Authority()


@pytest.fixture(scope="session")
def service(model_path, authority, tmp_path_factory):
    folder = tmp_path_factory.mktemp("service")
    anchors = folder / "anchors.pem"
    anchors.write_text(authority.pem)
    with Service(folder, model=model_path, trust_anchors=anchors, fetch_allow="127.0.0.1/32") as running:
        yield running


@pytest.fixture
def host():
    with Host() as running:
        yield running


@pytest.fixture
def redis_url():
    """A Redis of this test's own."""
    with TemporaryDirectory() as folder:  # pytest's own paths are too long for a socket
        process, url = start_redis(Path(folder))
        wait_until(Path(folder, "redis.sock").exists)
        yield url
        stop([process])


@pytest.fixture
def redis(redis_url):
    return connect(redis_url)


@pytest.fixture(scope="session")
def postgres_server():
    """Give each test its own `new_database` in it."""
    with postgres() as url:
        yield url


@pytest.fixture
def database_url(tmp_path):
    url = URL.create("sqlite", database=str(tmp_path / "test.db"))
    migrate(url)
    return url


@pytest.fixture
def database(database_url):
    return open_database(database_url)
