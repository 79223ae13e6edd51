import pytest

from app.geolocation.regions import Regions
from benchmarks.harness import Geosift
from tests import samples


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
    yield Geosift(tmp_path / "home", engines.environment())
    engines.opensearch.start()
    engines.opensearch.drop_indexes_of(tmp_path)


@pytest.fixture(scope="package")
def deployment(engines, tmp_path_factory):
    """One that holds the region `city`."""
    geosift = Geosift(tmp_path_factory.mktemp("deployment"), engines.environment())
    Regions(geosift.settings).build("city", samples.HISTORY)
    return geosift


@pytest.fixture(scope="package")
def replicas(deployment):
    with deployment.serving() as one, deployment.serving() as other:
        yield one, other
