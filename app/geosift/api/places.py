"""Routes that put a name to a position."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from geosift.errors import NotFoundError
from geosift.options import Box, wrapped
from geosift.places.geocoder import Geocoder
from geosift.places.towns import NearestTown, Town, largest_towns, nearest_town

router = APIRouter(prefix="/places", tags=["places"])


class Position(BaseModel):
    model_config = ConfigDict(extra="forbid")

    lat: float = Field(ge=-90, le=90)
    lon: Annotated[float, Field(allow_inf_nan=False), AfterValidator(wrapped)]


class Area(BaseModel):
    model_config = ConfigDict(extra="forbid")

    bbox: Box = Field(description="W,S,E,N.")
    limit: int = Field(50, ge=1, le=1_000)


class Towns(BaseModel):
    towns: list[Town]


class Address(BaseModel):
    address: str | None


@router.get("")
def list_towns(area: Annotated[Area, Query()]) -> Towns:
    """The largest towns in a box."""
    return Towns(towns=largest_towns(area.bbox, area.limit))


@router.get("/nearest")
def nearest(position: Annotated[Position, Query()]) -> NearestTown:
    """The nearest town of 5,000 people or more. It needs no network."""
    return nearest_town(position.lat, position.lon)


@router.get("/address")
def address(position: Annotated[Position, Query()], request: Request) -> Address:
    """The street address. This sends the position to the geocoder in the settings."""
    geocoder: Geocoder | None = request.app.state.geocoder
    if not geocoder:
        raise NotFoundError("there is no geocoder; set GEOSIFT_GEOCODER_URL")
    return Address(address=geocoder.address(position.lat, position.lon))
