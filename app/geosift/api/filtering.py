"""Routes that read an event's scored tweets."""

from datetime import UTC, datetime
from typing import IO, Annotated, Literal

import numpy as np
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from geosift.api import schemas
from geosift.api.context import NamedEvent, TweetId
from geosift.api.downloads import MEDIA_TYPES, Download, Format
from geosift.api.media import JSON
from geosift.errors import InvalidInputError
from geosift.events.agreement import Agreement, agreement
from geosift.events.reading.exporting import Export
from geosift.events.reading.filters import Conditions, Filter, Listing, Moment, seconds_of
from geosift.events.reading.mapping import Map, MapOptions, map_of
from geosift.events.reading.records import COLUMNS, ScoredTweet
from geosift.events.reading.summary import Summary
from geosift.events.reading.terms import HourTerms, hourly_terms
from geosift.events.storage.sources import Health, read_health
from geosift.relevance.geo.track import Fix
from geosift.tweets.writing import WRITERS, to_json

router = APIRouter(prefix="/events/{name}", tags=["filtering"])


class PageOptions(Listing):
    cursor: str | None = Field(None, description="The `next` of the page before.")
    format: Literal["json", Format] = Field(
        "json", description="Any but json streams every passing tweet, without pages."
    )


class TermOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    at: Moment | None = Field(None, description="By default, the hour with most related tweets.")
    hours: int = Field(6, ge=0, le=36, description="On each side of `at`.")


class StormTrack(BaseModel):
    fixes: list[Fix]


class Revision(BaseModel):
    revision: str = Field(description="Changes whenever a tweet or a score does.")
    newest_at: datetime | None = Field(description="The time of its newest tweet.")
    has_incidents: bool
    sources: list[Health]


class Terms(BaseModel):
    hours: list[HourTerms]


@router.get(
    "/tweets",
    response_model=schemas.Page,
    responses=schemas.binary(*MEDIA_TYPES.values()),
)
def list_tweets(event: NamedEvent, options: Annotated[PageOptions, Query()]) -> Response:
    """The tweets that meet every condition, and their exact number."""
    with event.view() as view:
        if options.format == "json":
            return Response(to_json(view.page(options, options.cursor)), media_type=JSON)
        if options.cursor:
            raise InvalidInputError(f"cursor: format={options.format} has no pages")
        view.masks(options)  # fail before the status is sent

    def write(out: IO[bytes]) -> None:
        with event.view() as view:
            WRITERS[f".{options.format}"](Export(view, options), out, COLUMNS)

    return Download(write, event.name, options.format)


@router.get("/summary")
def summary(event: NamedEvent, options: Annotated[Listing, Query()]) -> Summary:
    """Histograms and a timeline for a filter, and how many tweets each minimum removes."""
    with event.view() as view:
        return view.summary(options)


@router.get("/map")
def show_map(event: NamedEvent, options: Annotated[MapOptions, Query()]) -> Map:
    """The passing tweets in clusters about 50 pixels apart, and one by one where they are few."""
    with event.view() as view:
        return map_of(view, options)


@router.get("/track")
def show_track(event: NamedEvent) -> StormTrack:
    """The storm's positions, in order of time."""
    with event.view() as view:
        return StormTrack(fixes=view.track())


@router.get("/revision")
def show_revision(event: NamedEvent) -> Revision:
    """Cheap to poll."""
    with event.view() as view:
        newest = float(np.fmax.reduce(view.snapshot.created_at, initial=0))
        return Revision(
            revision=view.revision,
            newest_at=datetime.fromtimestamp(newest, UTC) if newest else None,
            has_incidents=not np.isnan(view.snapshot.incident).all(),
            sources=read_health(view.connection, view.definition),
        )


@router.get("/agreement")
def show_agreement(event: NamedEvent) -> Agreement:
    """How far the raters agree, and the tweets on which they differ."""
    with event.view() as view:
        return agreement(view.connection)


@router.get("/terms")
def terms(event: NamedEvent, options: Annotated[TermOptions, Query()]) -> Terms:
    """The 20 words nearest the event's terms, hour by hour."""
    with event.view() as view:
        return Terms(
            hours=hourly_terms(view, seconds_of(options.at) if options.at else None, options.hours)
        )


@router.get("/tweets/{id:path}")
def show_tweet(event: NamedEvent, id: TweetId) -> ScoredTweet:
    """One scored tweet."""
    with event.view() as view:
        return ScoredTweet(**view.tweet(id))


@router.get("/filters", response_model_exclude_none=True)
def list_filters(event: NamedEvent) -> dict[str, Conditions]:
    """The built-in and saved filters, by name."""
    with event.view() as view:
        return view.filters()


@router.get("/filters/{filter}", response_model_exclude_none=True)
def show_filter(event: NamedEvent, filter: str) -> Conditions:
    """One filter's conditions."""
    with event.view() as view:
        return view.resolve(Filter(filter=filter))
