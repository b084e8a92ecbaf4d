from contextlib import ExitStack

import pytest

from chromatell_lab.rig.postgres import new_database
from tests.support.stand_ins import with_stand_ins
from tests.system.deployment import Deployment


@pytest.fixture(scope="package")
def started_deployment(tmp_path_factory, postgres_server, model_path):
    running = Deployment(
        tmp_path_factory.mktemp("deployment"), new_database(postgres_server), model=model_path
    )
    with ExitStack() as stack:
        with with_stand_ins():
            stack.enter_context(running)
        yield running


@pytest.fixture
def deployment(started_deployment):
    """One for all tests, so each also shows that it has healed from those before."""
    started_deployment.await_health()
    return started_deployment
