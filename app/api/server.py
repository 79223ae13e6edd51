"""Putting the API together and serving it."""

import contextlib
import gc
import signal
import socket
import sys
from collections.abc import Callable

import uvicorn
from fastapi import Depends, FastAPI
from fastapi_offline import FastAPIOffline

from app.api import (
    events,
    filtering,
    geolocation,
    health,
    images,
    places,
    problems,
    regions,
    viewer,
)
from app.api.access import HostCheck, guard, is_loopback
from app.api.admission import Admission
from app.api.gathering import Gatherer
from app.api.logs import logging_json
from app.api.monitoring import PREFIX, Monitoring
from app.errors import ConflictError, GeosiftError, InvalidInputError, UnavailableError
from app.events.background import BackgroundRefits
from app.events.catalog import Events
from app.geolocation.locating import locate
from app.geolocation.options import LocateOptions
from app.geolocation.places.geocoder import Geocoder
from app.geolocation.regions import Regions
from app.release import VERSION
from app.settings import Settings
from app.tweets.record import Tweet


def create_app(settings: Settings, host: str = "127.0.0.1") -> FastAPI:
    problem = {"schema": problems.Problem.model_json_schema()}
    app = FastAPIOffline(
        title="geosift",
        summary="Where a tweet was sent from, and which tweets matter in a disaster.",
        version=VERSION,
        redoc_url=None,
        responses={"4XX": {"description": "Refused", "content": {problems.MEDIA_TYPE: problem}}},
        swagger_ui_parameters={"tryItOutEnabled": True},
    )
    app.state.settings, app.state.regions = settings, Regions(settings)
    app.state.events = Events(settings, app.state.regions, BackgroundRefits(settings))
    app.state.geocoder = Geocoder(settings.geocoder_url) if settings.geocoder_url else None
    app.state.gatherer = Gatherer(app.state.regions)
    guards = [Depends(guard(settings))]
    # Pictures go before filtering, where a tweet's id would swallow the rest of the path.
    for routes in (geolocation, regions, events, images, filtering, places, viewer):
        app.include_router(routes.router, prefix=PREFIX, dependencies=guards)
    app.include_router(health.router)
    viewer.install(app, settings)
    problems.install(app)
    # On a public address the key guards the data, and we cannot guess our own names.
    if is_loopback(host) or settings.allowed_hosts:
        app.add_middleware(HostCheck, allowed=settings.allowed_hosts)
    app.add_middleware(Admission, settings=settings)
    app.add_middleware(Monitoring)
    return app


def serve(settings: Settings, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` gets the URL once connections are accepted."""
    if not is_loopback(host) and not settings.api_key:
        raise InvalidInputError(
            f"set GEOSIFT_API_KEY to listen on {host!r}; without a key only loopback is allowed"
        )
    if settings.read_key and settings.api_key in (None, settings.read_key):
        raise InvalidInputError("GEOSIFT_READ_KEY needs a different GEOSIFT_API_KEY beside it")
    app = create_app(settings, host)
    _warm_up(app.state.regions, app.state.events)
    gc.freeze()  # or each big batch has the collector walk every imported module again
    with listen(host, port) as listener, logging_json(settings.log_level):
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        config = uvicorn.Config(app, log_config=None, access_log=False, proxy_headers=False)
        # uvicorn finishes its requests and raises the signal again, which must not cut off the log.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        uvicorn.Server(config).run([listener])


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise ConflictError(f"cannot listen on {host} port {port}: {error.strerror}") from None
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _warm_up(store: Regions, catalog: Events) -> None:
    """What cannot be opened is skipped: requests to it will say why."""
    for name in store.names():
        with contextlib.suppress(GeosiftError):
            locate(store.open(name), [Tweet(text="warming up")], LocateOptions())
    with contextlib.suppress(UnavailableError):
        for name in catalog.names():
            with contextlib.suppress(GeosiftError):
                catalog.open(name).resume()
