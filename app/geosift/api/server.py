"""Putting the API together and serving it."""

import contextlib
import gc
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable

import uvicorn
from fastapi import Depends, FastAPI
from fastapi_offline import FastAPIOffline

from geosift.api import (
    alerts,
    changes,
    event_jobs,
    events,
    filtering,
    geolocation,
    health,
    images,
    incidents,
    jobs,
    ogc,
    openapi,
    places,
    problems,
    regions,
    viewer,
)
from geosift.api.access import HostCheck, guard, is_loopback
from geosift.api.admission import Admission
from geosift.api.gathering import Gatherer
from geosift.api.logs import logging_json
from geosift.api.monitoring import PREFIX, Monitoring
from geosift.errors import ConflictError, GeosiftError, InvalidInputError, UnavailableError
from geosift.events.catalog import Events
from geosift.geolocation.regions import Regions
from geosift.geolocation.warming import warm_up
from geosift.live.following import following
from geosift.places.geocoder import Geocoder
from geosift.release import VERSION
from geosift.settings import Settings
from geosift.workers.refits import BackgroundRefits
from geosift.workers.runner import running_jobs
from geosift.workspace import Workspace


def create_app(settings: Settings, host: str = "127.0.0.1") -> FastAPI:
    space = Workspace(**dict(settings))
    space.refitter = BackgroundRefits(settings)

    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with contextlib.closing(space.events), running_jobs(space), following(space):
            yield

    problem = {"schema": problems.Problem.model_json_schema()}
    app = FastAPIOffline(
        title="geosift",
        summary="Where a tweet was sent from, and which tweets matter in a disaster.",
        version=VERSION,
        redoc_url=None,
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": {"description": "Refused", "content": {problems.MEDIA_TYPE: problem}}},
        swagger_ui_parameters={"tryItOutEnabled": True},
    )
    app.state.space = space
    app.state.geocoder = Geocoder(settings.geocoder_url) if settings.geocoder_url else None
    app.state.gatherer = Gatherer(space.regions)
    guards = [Depends(guard(settings))]
    # Pictures go before filtering, where a tweet's id would swallow the rest of the path.
    for routes in (
        geolocation,
        regions,
        events,
        event_jobs,
        images,
        filtering,
        incidents,
        changes,
        alerts,
        jobs,
        places,
        viewer,
    ):
        app.include_router(routes.router, prefix=PREFIX, dependencies=guards)
    app.include_router(ogc.router, prefix=ogc.PREFIX, dependencies=guards)
    app.include_router(health.router)
    viewer.install(app, settings)
    problems.install(app)
    openapi.complete(app)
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
    _warm_up(app.state.space.regions, app.state.space.events)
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
            warm_up(store.open(name))
    with contextlib.suppress(UnavailableError):
        for name in catalog.names():
            with contextlib.suppress(GeosiftError):
                catalog.open(name).resume()
