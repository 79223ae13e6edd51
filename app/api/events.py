"""Routes that make and change events."""

from http import HTTPStatus
from typing import Annotated, Self

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from pydantic import AfterValidator, AliasChoices, BaseModel, ConfigDict, Field

from app.api import schemas
from app.api.access import changes_nothing
from app.api.bodies import Sent
from app.api.media import reply
from app.api.monitoring import TWEETS
from app.errors import InvalidInputError
from app.events.catalog import Events
from app.events.definition import Definition
from app.events.event import Event
from app.events.ingestion import Ingested, in_chunks
from app.events.reading.filters import Conditions, Filter
from app.events.reading.records import COLUMNS, ScoredTweet
from app.events.reading.view import Overview
from app.relevance.geo.track_files import TrackOptions, read_track
from app.relevance.geo.weather_files import WeatherOptions, read_weather
from app.tweets.conventions import Conventions
from app.tweets.record import mend_text
from app.tweets.tally import Tally

router = APIRouter(prefix="/events", tags=["events"])
Name = Annotated[str, Path(openapi_examples={"demo": {"value": "demo"}})]


TweetId = Annotated[str, AfterValidator(mend_text)]


async def _catalog(request: Request) -> Events:
    return request.app.state.events


Catalog = Annotated[Events, Depends(_catalog)]


def _event(name: Name, events: Catalog) -> Event:
    return events.open(name)


Opened = Annotated[Event, Depends(_event)]


class EventList(BaseModel):
    events: list[Overview]


class Mark(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"related": True}]})

    related: bool | None = Field(
        validation_alias=AliasChoices("related", "label"), description="Null removes the mark."
    )


class Updated(Overview):
    rejected: int = Field(description="Rows that could not be read.")
    errors: list[str] = Field(description="Why; the first 100.")

    @classmethod
    def of(cls, event: Event, tally: Tally) -> Self:
        return cls(**dict(event.overview()), rejected=tally.bad, errors=tally.problems)


@router.get("")
def list_events(events: Catalog) -> EventList:
    """Every event."""
    return EventList(events=[events.open(name).overview() for name in events.names()])


@router.put("/{name}", openapi_extra=schemas.json_body(Definition))
def put_event(name: str, body: Sent, events: Catalog, response: Response) -> Overview:
    """Create an event, or replace its definition and rescore its tweets."""
    definition = body.parse(Definition)
    if name in events.names():
        events.open(name).update(definition)
    else:
        events.create(name, definition)
        response.status_code = HTTPStatus.CREATED
    return events.open(name).overview()


@router.get("/{name}")
def show_event(event: Opened) -> Overview:
    """An event's definition and size."""
    return event.overview()


@router.delete("/{name}", status_code=HTTPStatus.NO_CONTENT)
def delete_event(name: str, events: Catalog) -> None:
    """Delete an event and its tweets."""
    events.delete(name)


@router.put("/{name}/track", openapi_extra=schemas.TRACK)
def put_track(event: Opened, options: Annotated[TrackOptions, Query()], body: Sent) -> Updated:
    """Replace the storm's track. It answers once tweets are rescored."""
    tally = Tally(most_rows=body.settings.max_batch)
    event.update(track=read_track([body.source], options, tally))
    return Updated.of(event, tally)


@router.post("/{name}/weather", openapi_extra=schemas.WEATHER)
def add_weather(event: Opened, options: Annotated[WeatherOptions, Query()], body: Sent) -> Updated:
    """Add stations' readings. It answers once tweets are rescored."""
    tally = Tally(most_rows=body.settings.max_batch)
    event.update(weather=read_weather([body.source], options, tally))
    return Updated.of(event, tally)


@router.post("/{name}/tweets", openapi_extra=schemas.MANY_TWEETS)
def add_tweets(event: Opened, options: Annotated[Conventions, Query()], body: Sent) -> Ingested:
    """Score and store tweets, updating those that are there. Durable once answered."""
    result = event.add(in_chunks(body.stream(options)))
    TWEETS.labels("stored").inc(result.added + result.updated)
    if result.rejected and not result.added + result.updated + result.deleted + result.withheld:
        raise InvalidInputError(f"no row is usable; {result.errors[0]}")
    return result


@router.post("/{name}/score", response_model=schemas.Scored, openapi_extra=schemas.MANY_TWEETS)
@changes_nothing
def score_tweets(event: Opened, options: Annotated[Conventions, Query()], body: Sent) -> Response:
    """Score tweets and store nothing. One result each, in the format sent."""
    results = []
    for rows in in_chunks(body.rows(options)):
        scored = iter(event.score(rows))
        results += [
            next(scored) if row.tweet else {"error": mend_text(row.problem)} for row in rows
        ]
    return reply(body.media_type, results, COLUMNS | {"error": str})


@router.put("/{name}/tweets/{id:path}/label", openapi_extra=schemas.json_body(Mark))
def label_tweet(event: Opened, id: TweetId, body: Sent) -> ScoredTweet:
    """Mark a tweet as related or not. Its text score becomes 100 or 0; refits learn from it."""
    event.label({id: body.parse(Mark).related})
    with event.view() as view:
        return ScoredTweet(**view.tweet(id))


@router.put(
    "/{name}/filters/{filter}",
    openapi_extra=schemas.json_body(Filter),
    response_model_exclude_none=True,
)
def save_filter(event: Opened, filter: str, body: Sent) -> Conditions:
    """Save conditions under a name."""
    with event.view() as view:
        conditions = view.resolve(body.parse(Filter))
    event.save_filter(filter, conditions)
    return conditions


@router.delete("/{name}/filters/{filter}", status_code=HTTPStatus.NO_CONTENT)
def delete_filter(event: Opened, filter: str) -> None:
    """Delete a saved filter."""
    event.save_filter(filter, None)
