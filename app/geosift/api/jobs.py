"""Routes that follow and stop jobs, and how other routes start one."""

from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel

from geosift.api import schemas
from geosift.api.context import Space
from geosift.api.monitoring import PREFIX
from geosift.jobs.record import Job
from geosift.workers.tasks import Task

router = APIRouter(prefix="/jobs", tags=["jobs"])
ACCEPTED = HTTPStatus.ACCEPTED


@dataclass(frozen=True)
class _Starter:
    space: Space
    response: Response

    def __call__(
        self,
        task: Task,
        subject: str,
        arguments: BaseModel | None = None,
        inputs: Path | None = None,
    ) -> Job:
        given = arguments.model_dump(mode="json", exclude_defaults=True) if arguments else {}
        with self.space.jobs.drafting() as no_files:
            job = self.space.jobs.submit(inputs or no_files, task.__name__, subject, given)
        self.response.headers["location"] = f"{PREFIX}/jobs/{job.id}"
        return job


Start = Annotated[_Starter, Depends(_Starter)]


class JobList(BaseModel):
    jobs: list[Job]


@router.get("")
def list_jobs(space: Space) -> JobList:
    """Those of the past week, the newest first."""
    return JobList(jobs=space.jobs.all())


@router.get("/{id}")
def show_job(id: str, space: Space) -> Job:
    """A job's state and progress, and at the end its result or error."""
    return space.jobs.get(id)


@router.delete("/{id}", status_code=ACCEPTED)
def cancel_job(id: str, space: Space) -> Job:
    """Stop a job. A region stays as it was; an event keeps the tweets that it had stored."""
    return space.jobs.cancel(id)


@router.get(
    "/{id}/file", response_class=FileResponse, responses=schemas.binary("text/html", "image/png")
)
def job_file(id: str, space: Space) -> Response:
    """The report or the plot that a job wrote."""
    path = space.jobs.file_of(id)
    return FileResponse(path, filename=path.name)
