import os
from contextlib import contextmanager

import pytest
from hypothesis import settings

from app.demo.storm import TERMS, synthetic_track, synthetic_weather
from app.errors import UnavailableError
from app.events.catalog import Events
from app.events.definition import Definition
from app.geolocation.regions import Regions
from app.relevance.image.classifier import classifier
from app.relevance.text.encoder import embed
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


@contextmanager
def downloading():
    try:
        yield
    except UnavailableError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def encoder():
    """The default text encoder, which is downloaded once."""
    name = Settings().text_encoder
    with downloading():
        embed(name, ["hello"])
    return name


@pytest.fixture(scope="session")
def picture_model():
    with downloading():
        return classifier(Settings(), None)


@pytest.fixture
def events(tmp_path):
    return Events(Settings(home=tmp_path / "home"))


@pytest.fixture(scope="session")
def storm(home, encoder):
    """The synthetic storm over `city`, in the shared folder. No test may change its tweets."""
    definition = Definition(terms=TERMS, region="city")
    event = Events(Settings(home=home)).create(
        "storm", definition, synthetic_track(), synthetic_weather()
    )
    samples.add(event, samples.STORM)
    return event


@pytest.fixture
def host(tmp_path, monkeypatch):
    """A media host, which is the only one allowed and trusted, here and in any command."""
    from tests.pictures import media_host

    with media_host(tmp_path / "authority.pem") as host:
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        monkeypatch.setenv("NO_PROXY", "*")
        monkeypatch.setenv("GEOSIFT_IMAGE_HOSTS", f"127.0.0.1:{host.server_port}")
        yield host
