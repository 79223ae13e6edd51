import pytest

from geosift.geolocation.regions import Regions
from tests import samples
from tests.deployments import InProcess, sharded

HISTORY = samples.HISTORY[:1_500]  # enough to train on


@pytest.fixture
def opensearch(engines):
    """The cluster, which is whole again after the test."""
    yield engines.opensearch
    engines.opensearch.start()


@pytest.fixture
def postgresql(engines):
    yield engines.postgresql
    engines.postgresql.start()


@pytest.fixture
def shared(engines, tmp_path):
    """An empty deployment on the shared engines."""
    yield InProcess(tmp_path / "home", sharded(engines))
    engines.opensearch.start()
    engines.opensearch.drop_indexes_of(tmp_path)


@pytest.fixture(scope="package")
def deployment(engines, tmp_path_factory):
    """One that holds the region `city`."""
    geosift = InProcess(tmp_path_factory.mktemp("deployment"), engines.environment())
    Regions(geosift.settings).build("city", HISTORY)
    return geosift


@pytest.fixture(scope="package")
def replicas(deployment):
    with deployment.apart.serving() as one, deployment.apart.serving() as other:
        yield one, other
