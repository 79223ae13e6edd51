import functools
import os
import shutil
from contextlib import contextmanager

import jnius_config
import pytest
from hypothesis import settings

from benchmarks.engines import running_engines
from geosift.demo.storm import TERMS, synthetic_track, synthetic_weather
from geosift.errors import UnavailableError
from geosift.events.catalog import Events
from geosift.events.definition import Definition
from geosift.geolocation.regions import Regions
from geosift.geolocation.storage.backends import Backends
from geosift.relevance.image.classifier import classifier
from geosift.relevance.text.tagger.tagger import load
from geosift.settings import Settings
from tests import samples
from tests.deployments import InProcess, sharded

# Java's optimising compiler would use more time than it saves in tests so short.
jnius_config.add_options("-XX:TieredStopAtLevel=1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--cluster", action="store_true", help="On OpenSearch and PostgreSQL.")
    parser.addoption("--soak", action="store_true", help="The faults at full length.")


def pytest_runtest_setup(item):
    if item.config.getoption("cluster") and item.get_closest_marker("embedded_only"):
        pytest.skip("it is for the embedded back ends")


@pytest.fixture(scope="session")
def engines():
    with running_engines(is_quick=True) as engines:
        yield engines


@pytest.fixture(scope="session")
def back_end(request):
    """Makes the environment of a new deployment."""
    is_shared = request.config.getoption("cluster")
    return functools.partial(sharded, request.getfixturevalue("engines")) if is_shared else dict


@pytest.fixture(scope="session")
def geosift(tmp_path_factory, back_end):
    """A deployment with the synthetic `city` and a tiny `village`. No test may change it."""
    geosift = InProcess(tmp_path_factory.mktemp("home"), back_end())
    regions = Regions(geosift.settings)
    regions.build("city", samples.HISTORY, synthetic=True)
    regions.build("village", samples.village())
    return geosift


@pytest.fixture(scope="session")
def home(geosift):
    return geosift.home


@pytest.fixture(scope="session")
def city(geosift):
    return Regions(geosift.settings).open("city")


@pytest.fixture(scope="session")
def village(geosift):
    return Regions(geosift.settings).open("village")


@pytest.fixture(scope="session")
def client(geosift):
    with geosift.serving() as client:
        yield client


@pytest.fixture
def fresh(tmp_path, back_end, request):
    """An empty deployment, which `regions` and `events` are part of."""
    geosift = InProcess(tmp_path / "home", back_end())
    engines = request.getfixturevalue("engines") if geosift.environment else None
    yield geosift
    if engines:
        engines.opensearch.drop_indexes_of(geosift.home)


@pytest.fixture
def demo_home(home, tmp_path):
    """Here `geosift demo` finds its region built. The wheel's test starts from nothing."""
    shutil.copytree(home / "regions" / "city", tmp_path / "demo" / "regions" / "demo")
    return tmp_path / "demo"


@pytest.fixture
def regions(fresh):
    return Regions(fresh.settings)


@pytest.fixture
def backend(fresh):
    return Backends(fresh.settings).for_new(fresh.home / "regions" / "bare" / "version")


@pytest.fixture
def traces(fresh, request):
    """Finds which of some byte strings the files of `fresh` hold, its database's among them."""

    def find(*marks):
        folders = [fresh.home]
        if url := fresh.environment.get("GEOSIFT_DATABASE_URL"):
            folders.append(request.getfixturevalue("engines").postgresql.flushed(url))
        paths = (path for folder in folders for path in folder.rglob("*") if path.is_file())
        contents = [path.read_bytes().lower() for path in paths]
        return {mark for mark in marks for content in contents if mark.lower() in content}

    return find


@contextmanager
def downloading():
    try:
        yield
    except UnavailableError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def tagger():
    """It is downloaded and prepared once."""
    with downloading():
        return load(Settings().text_encoder)


@pytest.fixture(scope="session")
def picture_model():
    with downloading():
        return classifier(Settings(), None)


@pytest.fixture
def events(fresh):
    return Events(fresh.settings)


@pytest.fixture(scope="session")
def storm(geosift, tagger):
    """The synthetic storm over `city`, in the shared folder. No test may change its tweets."""
    definition = Definition(terms=TERMS, region="city")
    event = Events(geosift.settings).create(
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
