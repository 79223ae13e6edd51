"""Routes for supervisors and load balancers. They need no key and name no region."""

from http import HTTPStatus

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from app.api.events import Catalog
from app.api.regions import Store
from app.errors import GeosiftError

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def healthz() -> dict[str, str]:
    """The process is alive."""
    return {"status": "ok"}


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics() -> Response:
    """For Prometheus."""
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


@router.get("/readyz")
def readyz(regions: Store, events: Catalog) -> dict[str, str]:
    """Every region can answer, and the events can be reached."""
    try:
        events.names()
        for name in regions.names():
            regions.open(name).ask(lambda model: model.check())
    except GeosiftError:
        detail = "A region or the events cannot be reached; a request to them says why."
        raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, detail) from None
    return {"status": "ready"}
