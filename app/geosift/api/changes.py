"""The change feed, to poll or as server-sent events."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated, Literal

from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field
from sse_starlette import EventSourceResponse

from geosift.api import schemas
from geosift.api.context import NamedEvent
from geosift.api.media import JSON
from geosift.errors import GeosiftError
from geosift.events.event import StoredEvent
from geosift.events.feeds import Page, Reading
from geosift.events.incidents.record import Incident
from geosift.events.reading.records import ScoredTweet
from geosift.tweets.writing import to_json

router = APIRouter(prefix="/events/{name}", tags=["changes"])
_STREAM = "text/event-stream"
_POLL_SECONDS, _HEARTBEAT_SECONDS = 0.25, 3


class ChangeShown(BaseModel):
    op: Literal["upsert", "remove"]
    id: str | int
    tweet: ScoredTweet | None = None
    incident: Incident | None = None


class Changes(BaseModel):
    changes: list[ChangeShown]
    after: str = Field(description="Pass it to the next request.")
    more: bool = Field(description="Whether more are waiting already.")


@router.get("/changes", response_model=Changes, responses=schemas.binary(_STREAM))
def list_changes(
    event: NamedEvent,
    options: Annotated[Reading, Query()],
    request: Request,
    last_event_id: Annotated[str | None, Header()] = None,
) -> Response:
    """What has begun to pass a filter, changed, or stopped passing.

    With `Accept: text/event-stream`, each change is an event, and the stream stays open.
    """
    options.after = last_event_id or options.after
    page = event.feeds.read(options)  # a bad filter or cursor fails before a stream begins
    if _STREAM in request.headers.get("accept", ""):
        return EventSourceResponse(_events(event, options, page), ping=_HEARTBEAT_SECONDS)
    shown = [change.shown(options.of) for change in page.changes]
    reply = {"changes": shown, "after": page.after, "more": page.has_more}
    return Response(to_json(reply), media_type=JSON)


async def _events(event: StoredEvent, options: Reading, page: Page) -> AsyncIterator[bytes]:
    """An id alone moves a client's cursor, and is no event."""
    try:
        while True:
            if page.after != options.after:
                parts = [
                    b"id: %s\ndata: %s\n\n" % (each.after.encode(), to_json(each.shown(options.of)))
                    for each in page.changes
                ]
                yield b"".join(parts) or f"id: {page.after}\n\n".encode()
            options.after = page.changes[-1].after if page.changes else page.after
            await asyncio.sleep(0 if page.has_more else _POLL_SECONDS)
            page = await run_in_threadpool(event.feeds.read, options)
    except GeosiftError as error:
        yield b"event: error\ndata: %s\n\n" % to_json({"detail": str(error)})
