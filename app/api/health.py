"""Routes for supervisors and load balancers. They need no key and name no region."""

from http import HTTPStatus

from fastapi import APIRouter, HTTPException

from app.api.regions import Store
from app.errors import GeosiftError

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def healthz() -> dict[str, str]:
    """The process is alive."""
    return {"status": "ok"}


@router.get("/readyz")
def readyz(regions: Store) -> dict[str, str]:
    """Every region opens."""
    try:
        for name in regions.names():
            regions.open(name)
    except GeosiftError:
        detail = "A region cannot be opened; a request to it says why."
        raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, detail) from None
    return {"status": "ready"}
