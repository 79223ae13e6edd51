"""Routes for supervisors and load balancers. They need no key and name no region."""

from http import HTTPStatus

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel

from geosift.api.context import Space
from geosift.errors import GeosiftError
from geosift.geolocation.version import RegionVersion

router = APIRouter(tags=["health"])


class Status(BaseModel):
    status: str


@router.get("/healthz")
async def healthz() -> Status:
    """The process is alive."""
    return Status(status="ok")


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics() -> Response:
    """For Prometheus."""
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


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
