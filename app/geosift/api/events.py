"""Routes that make and change events."""

from http import HTTPStatus
from typing import Annotated, Self
from urllib.parse import urlsplit

from fastapi import APIRouter, Query, Response
from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from geosift.api import schemas
from geosift.api.access import changes_nothing
from geosift.api.bodies import Sent
from geosift.api.context import NamedEvent, Space, TweetId
from geosift.api.media import reply
from geosift.api.monitoring import TWEETS
from geosift.errors import InvalidInputError
from geosift.events.definition import Definition
from geosift.events.event import StoredEvent
from geosift.events.incidents.work import Name
from geosift.events.ingestion import Ingested, in_chunks
from geosift.events.marks import Corrections, read_marks
from geosift.events.reading.filters import Conditions, Filter
from geosift.events.reading.records import COLUMNS, ScoredTweet
from geosift.events.reading.view import Overview
from geosift.live.network import require_public
from geosift.relevance.geo.track_files import TrackOptions, read_track
from geosift.relevance.geo.weather_files import WeatherOptions, read_weather
from geosift.tweets.conventions import Conventions
from geosift.tweets.tally import Tally

router = APIRouter(prefix="/events", tags=["events"])


class EventList(BaseModel):
    events: list[Overview]


class Mark(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"related": True}]})

    related: bool | None = Field(
        validation_alias=AliasChoices("related", "label"), description="Null removes the mark."
    )
    by: Name = Field("", description="The rater. Each one's mark is kept.")


class Marked(BaseModel):
    marked: int
    missing: list[str] = Field(description="The ids that the event does not hold.")


class Updated(Overview):
    rejected: int = Field(description="Rows that could not be read.")
    errors: list[str] = Field(description="Why; the first 100.")

    @classmethod
    def of(cls, event: StoredEvent, tally: Tally) -> Self:
        return cls(**dict(event.overview()), rejected=tally.bad, errors=tally.problems)


@router.get("")
def list_events(space: Space) -> EventList:
    """Every event."""
    return EventList(events=[space.events.open(name).overview() for name in space.events.names()])


@router.put(
    "/{name}", responses={201: {"model": Overview}}, openapi_extra=schemas.json_body(Definition)
)
def put_event(name: str, body: Sent, space: Space, response: Response) -> Overview:
    """Create an event, or replace its definition and rescore its tweets."""
    definition, exists = body.parse(Definition), name in space.events.names()
    trusted = space.events.open(name).trusted_servers() if exists else set()
    for url in set(definition.mastodon) - trusted:
        require_public(urlsplit(url).hostname or "", space.settings)
    if exists:
        space.events.open(name).update(definition)
    else:
        space.events.create(name, definition)
        response.status_code = HTTPStatus.CREATED
    return space.events.open(name).overview()


@router.get("/{name}")
def show_event(event: NamedEvent) -> Overview:
    """An event's definition and size."""
    return event.overview()


@router.delete("/{name}", status_code=HTTPStatus.NO_CONTENT)
def delete_event(name: str, space: Space) -> None:
    """Delete an event and its tweets."""
    space.events.delete(name)


@router.put("/{name}/track", openapi_extra=schemas.TRACK)
def put_track(event: NamedEvent, options: Annotated[TrackOptions, Query()], body: Sent) -> Updated:
    """Replace the storm's track. It answers once tweets are rescored."""
    tally = Tally(most_rows=body.settings.max_batch)
    event.update(track=read_track([body.file], options, tally))
    return Updated.of(event, tally)


@router.post("/{name}/weather", openapi_extra=schemas.WEATHER)
def add_weather(
    event: NamedEvent, options: Annotated[WeatherOptions, Query()], body: Sent
) -> Updated:
    """Add stations' readings. It answers once tweets are rescored."""
    tally = Tally(most_rows=body.settings.max_batch)
    event.update(weather=read_weather([body.file], options, tally))
    return Updated.of(event, tally)


@router.post("/{name}/tweets", openapi_extra=schemas.MANY_TWEETS)
def add_tweets(event: NamedEvent, options: Annotated[Conventions, Query()], body: Sent) -> Ingested:
    """Score and store tweets, updating those that are there. Durable once answered."""
    result = event.add(in_chunks(body.stream(options)))
    TWEETS.labels("stored").inc(result.added + result.updated)
    if result.rejected and not result.added + result.updated + result.deleted + result.withheld:
        raise InvalidInputError(f"no row is usable; {result.errors[0]}")
    return result


@router.post("/{name}/score", response_model=schemas.Scored, openapi_extra=schemas.MANY_TWEETS)
@changes_nothing
def score_tweets(
    event: NamedEvent, options: Annotated[Conventions, Query()], body: Sent
) -> Response:
    """Score tweets and store nothing. One result each, in the format sent."""
    return reply(body.media_type, event.score(body.rows(options)), COLUMNS | {"error": str})


@router.post("/{name}/labels", openapi_extra=schemas.MARKS)
def label_tweets(event: NamedEvent, options: Annotated[Conventions, Query()], body: Sent) -> Marked:
    """Mark tweets as related or not, from a table with the columns id, related and by."""
    marks = read_marks([body.file], options, Tally(most_rows=body.settings.max_batch))
    missing = event.label(marks)
    return Marked(marked=len(marks) - len(missing), missing=missing)


@router.put("/{name}/tweets/{id:path}/label", openapi_extra=schemas.json_body(Mark))
def label_tweet(event: NamedEvent, id: TweetId, body: Sent) -> ScoredTweet:
    """Mark a tweet as related or not. Its text score becomes 100 or 0; refits learn from it."""
    mark = body.parse(Mark)
    event.label({id: {mark.by: mark.related}})
    with event.view() as view:
        return ScoredTweet(**view.tweet(id))


@router.put("/{name}/tweets/{id:path}/tags", openapi_extra=schemas.json_body(Corrections))
def correct_tags(event: NamedEvent, id: TweetId, body: Sent) -> ScoredTweet:
    """Give a tweet tags, or take them away. It holds at once, and refits learn from it."""
    event.correct(id, body.parse(Corrections).root)
    with event.view() as view:
        return ScoredTweet(**view.tweet(id))


@router.put(
    "/{name}/filters/{filter}",
    openapi_extra=schemas.json_body(Filter),
    response_model_exclude_none=True,
)
def save_filter(event: NamedEvent, filter: str, body: Sent) -> Conditions:
    """Save conditions under a name."""
    with event.view() as view:
        conditions = view.resolve(body.parse(Filter))
    event.save_filter(filter, conditions)
    return conditions


@router.delete("/{name}/filters/{filter}", status_code=HTTPStatus.NO_CONTENT)
def delete_filter(event: NamedEvent, filter: str) -> None:
    """Delete a saved filter."""
    event.save_filter(filter, None)
