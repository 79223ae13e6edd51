"""Routes for an event's incidents, and its briefing."""

from typing import IO, Annotated, Literal

from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import BaseModel, Field

from geosift.api import schemas
from geosift.api.bodies import Sent
from geosift.api.context import NamedEvent
from geosift.api.downloads import MEDIA_TYPES, Download, Format
from geosift.api.media import JSON
from geosift.events.briefing.facts import Briefing, Period
from geosift.events.briefing.pages import Form, render
from geosift.events.incidents import board, work
from geosift.events.incidents.record import COLUMNS, Incident, IncidentFilter, WholeIncident
from geosift.events.incidents.work import Edit, Merge, Split
from geosift.events.reading.view import MAX_PAGE, PAGE, UNTAGGED
from geosift.tweets.writing import WRITERS, to_json

router = APIRouter(prefix="/events/{name}", tags=["incidents"])
Number = Annotated[int, Path(alias="id", ge=1, lt=2**53)]
_BRIEFING_TYPES = {"json": JSON, "html": "text/html", "markdown": "text/markdown"}
_NO_SCRIPT = {
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
}


class IncidentPageOptions(IncidentFilter):
    limit: int = Field(PAGE, ge=0, le=MAX_PAGE)
    cursor: int = Field(0, ge=0, description="The `next` of the page before.")
    format: Literal["json", Format] = Field("json", description="Any but json streams them all.")


class IncidentPage(BaseModel):
    total: int
    incidents: list[Incident]
    next: str | None
    hint: str | None = None


class BriefingOptions(Period):
    format: Form = "json"


@router.get(
    "/incidents", response_model=IncidentPage, responses=schemas.binary(*MEDIA_TYPES.values())
)
def list_incidents(event: NamedEvent, options: Annotated[IncidentPageOptions, Query()]) -> Response:
    """Those with a report that passes the filter: the open ones first, and the most urgent."""
    with event.view() as view:
        numbers, end = board.passing(view, options).number, options.cursor + options.limit
        if options.format == "json":
            page = {
                "total": len(numbers),
                "incidents": list(board.records(view, numbers[options.cursor : end])),
                "next": str(end) if options.limit and end < len(numbers) else None,
                "hint": UNTAGGED if view.has_untagged else None,
            }
            return Response(to_json(page), media_type=JSON)

    def write(out: IO[bytes]) -> None:
        with event.view() as view:
            WRITERS[f".{options.format}"](board.records(view, numbers), out, COLUMNS)

    return Download(write, f"{event.name}-incidents", options.format)


@router.get("/incidents/{id}")
def show_incident(event: NamedEvent, number: Number) -> WholeIncident:
    """One incident, with its reports and its history."""
    with event.view() as view:
        return WholeIncident(**board.whole(view, number))


@router.patch("/incidents/{id}", openapi_extra=schemas.json_body(Edit))
def edit_incident(event: NamedEvent, number: Number, body: Sent) -> WholeIncident:
    """Set its status, assignee or place, or add a note."""
    return WholeIncident(**event.work_on(number, work.edit, body.parse(Edit)))


@router.post("/incidents/{id}/merge", openapi_extra=schemas.json_body(Merge))
def merge_incidents(event: NamedEvent, number: Number, body: Sent) -> WholeIncident:
    """Make other incidents part of this one. Their ids then lead here."""
    return WholeIncident(**event.work_on(number, work.merge, body.parse(Merge)))


@router.post("/incidents/{id}/split", openapi_extra=schemas.json_body(Split))
def split_incident(event: NamedEvent, number: Number, body: Sent) -> WholeIncident:
    """Make some of its reports a new incident, which is the reply."""
    return WholeIncident(**event.work_on(number, work.split, body.parse(Split)))


@router.get(
    "/briefing", response_model=Briefing, responses=schemas.binary("text/html", "text/markdown")
)
def show_briefing(
    event: NamedEvent, options: Annotated[BriefingOptions, Query()], request: Request
) -> Response:
    """The open urgent incidents, and what was new and resolved in a period."""
    page = render(event.briefing(options), options.format, str(request.base_url))
    return Response(page, 200, _NO_SCRIPT, _BRIEFING_TYPES[options.format])
