"""An incident as users see it."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, Field

from geosift.events.incidents.work import Status
from geosift.events.reading.filters import Filter
from geosift.events.reading.records import ScoredTweet
from geosift.options import Commas
from geosift.tweets.writing import columns_of


class IncidentFilter(Filter):
    """An incident passes if any of its reports does."""

    status: Annotated[list[Status], Commas] | None = Field(None, description="Any of these.")


class Change(BaseModel):
    time: datetime
    by: str | None = Field(description="Null if nobody signed it, or a new report caused it.")
    change: dict[str, Any] = Field(description="The fields that it set.")


class Note(BaseModel):
    time: datetime
    by: str | None
    text: str


class Incident(BaseModel):
    """Reports of one need at one place and time."""

    id: int
    status: Status
    assignee: str | None
    urgency: float | None = Field(description="That of its most urgent report.")
    urgent_words: list[str]
    tags: list[str]
    text: str | None = Field(description="Of its clearest report. Null if all have been deleted.")
    tweet: str | None = Field(description="That report's id.")
    mention: str | None
    lat: float | None
    lon: float | None
    radius_km: float | None
    location_source: str | None = Field(description="As for a tweet, or staff.")
    first_at: datetime | None
    last_at: datetime | None
    reports: int
    authors: int = Field(description="Independent ones: retweets do not count.")
    cleared: str | None = Field(description="The text of a later report that it is over.")
    cleared_tweet: str | None
    reopened: bool = Field(description="A report came after it was closed, and nobody has looked.")
    times_reopened: int
    status_at: datetime | None
    notes: list[Note]
    version: int = Field(description="Send it with a change, to be told of another's.")


class WholeIncident(Incident):
    tweets: list[ScoredTweet] = Field(description="Its reports, up to 1,000; retweets come last.")
    history: list[Change]


COLUMNS = columns_of(Incident)
