"""Routes that describe the regions."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Request

from app.api.schemas import RegionList
from app.geolocation.regions import Regions
from app.geolocation.storage.manifest import Manifest

router = APIRouter(tags=["regions"])


async def _store(request: Request) -> Regions:
    regions: Regions = request.app.state.regions
    return regions


Store = Annotated[Regions, Depends(_store)]


@router.get("/regions")
def list_regions(regions: Store) -> RegionList:
    """Every region."""
    return RegionList(regions=[regions.manifest(name) for name in regions.names()])


@router.get("/regions/{name}")
def show_region(
    name: Annotated[str, Path(openapi_examples={"demo": {"value": "demo"}})], regions: Store
) -> Manifest:
    """A region's size, extent and measured accuracy."""
    return regions.manifest(name)
