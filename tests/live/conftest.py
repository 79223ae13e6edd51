import pytest

from geosift import Workspace
from tests.live import services


@pytest.fixture
def web():
    with services.web() as server:
        server.routes["/xrpc/app.bsky.actor.getProfiles"] = lambda _: (200, {"profiles": []})
        yield server


@pytest.fixture
def jetstream():
    with services.jetstream() as server:
        yield server


@pytest.fixture
def site(fresh, web, jetstream, tagger, monkeypatch):
    """A deployment whose every service is one of ours."""
    monkeypatch.setenv("NO_PROXY", "*")
    urls = {f"GEOSIFT_{name}_URL": web.url for name in ("BLUESKY_API", "NHC", "IEM")}
    waits = {"GEOSIFT_MASTODON_POLL_S": "0.1", "GEOSIFT_WEATHER_POLL_S": "0.2"}
    fresh.environment.update(urls | waits | {"GEOSIFT_JETSTREAM_URL": jetstream.url})
    return fresh


@pytest.fixture
def space(site):
    return Workspace(**dict(site.settings), note=print)
