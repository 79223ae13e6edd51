import pytest
from hypothesis import settings

from app.geolocation.regions import Regions
from app.settings import Settings
from benchmarks.harness import Geosift
from tests import samples

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """A data folder with the synthetic `city` and a tiny `village`. No test may change it."""
    home = tmp_path_factory.mktemp("home")
    regions = Regions(Settings(home=home))
    regions.build("city", samples.HISTORY, synthetic=True)
    regions.build("village", samples.village())
    return home


@pytest.fixture(scope="session")
def city(home):
    return Regions(Settings(home=home)).open("city")


@pytest.fixture(scope="session")
def village(home):
    return Regions(Settings(home=home)).open("village")


@pytest.fixture(scope="session")
def geosift(home):
    return Geosift(home)


@pytest.fixture(scope="session")
def client(geosift):
    with geosift.serving() as client:
        yield client


@pytest.fixture
def regions(tmp_path):
    """An empty data folder, shared with `fresh`."""
    return Regions(Settings(home=tmp_path / "home"))


@pytest.fixture
def fresh(tmp_path):
    return Geosift(tmp_path / "home")
