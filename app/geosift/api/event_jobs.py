"""Routes for the work on an event that may take long."""

from http import HTTPStatus
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Query

from geosift.api import schemas
from geosift.api.bodies import Sent
from geosift.api.context import NamedEvent
from geosift.api.jobs import ACCEPTED, Start
from geosift.api.schemas import FileOptions, Forgetting
from geosift.api.uploads import require, uploaded
from geosift.jobs.record import Job
from geosift.workers import tasks

router = APIRouter(prefix="/events/{name}", tags=["events"])


@router.post(
    "/files",
    status_code=ACCEPTED,
    openapi_extra=schemas.files_body("tweets", "pictures", example=schemas.GEOTAGGED),
)
def add_to_event(
    event: NamedEvent,
    options: Annotated[FileOptions, Query()],
    inputs: Annotated[Path, Depends(uploaded("tweets", "pictures"))],
    start: Start,
) -> Job:
    """Score and store files of any size. Their tweets may name the pictures that are sent too."""
    require(inputs, "tweets")
    return start(tasks.add_to_event, f"events/{event.name}", options, inputs)


@router.post("/refit", status_code=ACCEPTED)
def refit_event(event: NamedEvent, start: Start) -> Job:
    """Fit every model and scale anew, and rescore."""
    return start(tasks.refit_event, f"events/{event.name}")


@router.post("/report", status_code=ACCEPTED)
def report_event(event: NamedEvent, start: Start) -> Job:
    """Write the 2021 paper's analyses. The job's file is the HTML page."""
    return start(tasks.report_event, f"events/{event.name}")


@router.post("/forget", status_code=ACCEPTED, openapi_extra=schemas.json_body(Forgetting))
def forget_in_event(event: NamedEvent, body: Sent, start: Start) -> Job:
    """Remove tweets and all that was learnt from them, and keep them out."""
    return start(tasks.forget_in_event, f"events/{event.name}", body.parse(Forgetting))


@router.post(
    "/allow", status_code=HTTPStatus.NO_CONTENT, openapi_extra=schemas.json_body(Forgetting)
)
def allow_in_event(event: NamedEvent, body: Sent) -> None:
    """Let what was forgotten be added again."""
    event.allow(**dict(body.parse(Forgetting)))
