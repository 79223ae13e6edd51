"""Routes for supervisors and load balancers. They need no key and name no region."""

import contextlib
from http import HTTPStatus

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest
from pydantic import BaseModel

from geosift.api.context import Space
from geosift.errors import GeosiftError
from geosift.geolocation.version import RegionVersion
from geosift.workspace import Workspace

router = APIRouter(tags=["health"])
_SOURCE_GAUGES = {
    "up": "Whether it is being followed without error.",
    "last_message_timestamp_seconds": "When its last message came.",
    "lag_seconds": "How old that message was.",
    "gaps": "Times whose posts could not be had.",
}


class Status(BaseModel):
    status: str


@router.get("/healthz")
async def healthz() -> Status:
    """The process is alive."""
    return Status(status="ok")


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(space: Space) -> Response:
    """For Prometheus."""
    return Response(
        generate_latest() + generate_latest(_of_sources(space)), media_type=CONTENT_TYPE_LATEST
    )


def _of_sources(space: Workspace) -> CollectorRegistry:
    """From the database, since another replica may be the one that follows them."""
    registry, labels = CollectorRegistry(), ["event", "source"]
    up, last, lag, gaps = (
        Gauge(f"geosift_source_{name}", meaning, labels, registry=registry)
        for name, meaning in _SOURCE_GAUGES.items()
    )
    with contextlib.suppress(GeosiftError):
        for name in space.events.names():
            for source in space.events.open(name).health():
                up.labels(name, source.name).set(source.state == "following")
                gaps.labels(name, source.name).set(len(source.gaps))
                if source.last_message_at:
                    last.labels(name, source.name).set(source.last_message_at.timestamp())
                    lag.labels(name, source.name).set(source.lag_s or 0)
    return registry


@router.get("/readyz")
def readyz(space: Space) -> Status:
    """Every region can answer, and the events can be reached."""
    try:
        space.events.names()
        for name in space.regions.names():
            space.regions.open(name).ask(RegionVersion.check)
    except GeosiftError:
        detail = "A region or the events cannot be reached; a request to them says why."
        raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, detail) from None
    return Status(status="ready")
