"""Routes that build, change and describe regions."""

from http import HTTPStatus
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, Field

from geosift.api import schemas
from geosift.api.bodies import Sent
from geosift.api.context import NamedRegion, Space
from geosift.api.jobs import ACCEPTED, Start
from geosift.api.schemas import FileOptions, Forgetting, RegionList
from geosift.api.uploads import require, uploaded
from geosift.files import checked_name
from geosift.geolocation.storage.manifest import Manifest
from geosift.jobs.record import Job
from geosift.options import Box
from geosift.places.atlas.drawing import Street, streets_in
from geosift.places.atlas.report import FOLDER
from geosift.places.maps.options import MapOptions
from geosift.workers import tasks

router = APIRouter(tags=["regions"])
RegionFiles = Annotated[Path, Depends(uploaded("tweets", "places"))]
_FILES = schemas.files_body("tweets", "places", example=schemas.GEOTAGGED)


class Streets(BaseModel):
    streets: list[Street]


class AddOptions(MapOptions, FileOptions):
    pass


class BuildOptions(AddOptions):
    replace: bool = Field(False, description="Replace a region of this name.")


@router.get("/regions")
def list_regions(space: Space) -> RegionList:
    """Every region."""
    return RegionList(regions=list(map(space.regions.manifest, space.regions.names())))


@router.put("/regions/{name}", status_code=ACCEPTED, openapi_extra=_FILES)
def build_region(
    name: str,
    options: Annotated[BuildOptions, Query()],
    inputs: RegionFiles,
    space: Space,
    start: Start,
) -> Job:
    """Build a region from map files, from files of geotagged tweets, or from both."""
    if not options.replace:
        space.regions.require_free(name)
    return start(tasks.build_region, f"regions/{checked_name('region', name)}", options, inputs)


@router.get("/regions/{name}")
def show_region(region: NamedRegion) -> Manifest:
    """A region's size, extent and measured accuracy."""
    return region.manifest


@router.get("/regions/{name}/streets")
def list_streets(
    region: NamedRegion, space: Space, bbox: Annotated[Box, Query(description="W,S,E,N.")]
) -> Streets:
    """The streets of its map inside a box, to draw."""
    version = space.regions.open(region.name)
    return Streets(streets=streets_in(version.folder / FOLDER, bbox) if version.atlas else [])


@router.post("/regions/{name}/files", status_code=ACCEPTED, openapi_extra=_FILES)
def add_to_region(
    region: NamedRegion, options: Annotated[AddOptions, Query()], inputs: RegionFiles, start: Start
) -> Job:
    """Add files to a region."""
    return start(tasks.add_to_region, f"regions/{region.name}", options, inputs)


@router.post(
    "/regions/{name}/forget", status_code=ACCEPTED, openapi_extra=schemas.json_body(Forgetting)
)
def forget_in_region(region: NamedRegion, body: Sent, start: Start) -> Job:
    """Remove tweets from every file of a region, and keep them out."""
    return start(tasks.forget_in_region, f"regions/{region.name}", body.parse(Forgetting))


@router.post(
    "/regions/{name}/allow",
    status_code=HTTPStatus.NO_CONTENT,
    openapi_extra=schemas.json_body(Forgetting),
)
def allow_in_region(region: NamedRegion, body: Sent) -> None:
    """Let what was forgotten be added again."""
    region.allow(**dict(body.parse(Forgetting)))


@router.post(
    "/evaluations",
    status_code=ACCEPTED,
    openapi_extra=schemas.files_body("tweets", "test", example=schemas.GEOTAGGED),
)
def evaluate(
    options: Annotated[FileOptions, Query()],
    inputs: Annotated[Path, Depends(uploaded("tweets", "test"))],
    start: Start,
) -> Job:
    """Compare the methods on geotagged tweets. The job's file is a plot."""
    require(inputs, "tweets")
    return start(tasks.evaluate, "evaluations", options, inputs)


@router.delete("/regions/{name}", status_code=HTTPStatus.NO_CONTENT)
def delete_region(region: NamedRegion) -> None:
    """Delete a region and its tweets."""
    region.delete()
