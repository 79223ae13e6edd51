"""The shapes and examples that /docs shows.

Routes read and write their own bodies, for speed and for CSV, so a test holds replies to these.
"""

from datetime import datetime
from typing import Any, Literal

import orjson
from pydantic import BaseModel, ConfigDict, Field

from app.api.media import CSV, JSON, NDJSON
from app.events.reading.records import ScoredTweet
from app.geolocation.answers import Reason
from app.geolocation.method import Method
from app.geolocation.storage.manifest import Manifest
from app.tweets.record import Tweet


class Reply(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Location(Reply):
    """With no answer, `lat` and `lon` are null and `reason` says why."""

    id: str | None
    lat: float | None
    lon: float | None
    confidence: float | None = Field(description="`ranked`: the chance of being within 1 km.")
    radius_km: float | None = Field(description="`ranked`: holds the truth 80% of the time.")
    vote_share: float | None = Field(description="`vote`: the share of the N hits in the cell.")
    precision: Literal["point", "place"] | None = Field(description="`place`: a town's centroid.")
    cell: str | None
    method: Method | Literal["geotag"]
    region: str
    reason: Reason | None
    hint: str | None
    error: str | None = Field(None, description="Only for a bad row of a batch.")
    explanation: dict[str, Any] | None = Field(None, description="Only with `explain=true`.")


class Locations(Reply):
    results: list[Location]


class Hit(Reply):
    """A tweet or, with only the last four fields, a cell."""

    id: str | None = None
    user: str | None = None
    created_at: datetime | None = None
    text: str | None = None
    lat: float
    lon: float
    cell: str
    score: float


class SearchResult(Reply):
    region: str
    hits: list[Hit]


class RegionList(Reply):
    regions: list[Manifest]


class Page(Reply):
    total: int
    tweets: list[ScoredTweet]
    next: str | None = Field(description="The cursor of the next page.")
    hint: str | None = Field(None, description="Only if nothing passes: the condition to blame.")


class BadRow(Reply):
    error: str


class Scored(Reply):
    results: list[ScoredTweet | BadRow]


def json_body(model: type[BaseModel]) -> dict[str, Any]:
    schema = model.model_json_schema(ref_template="#/components/schemas/{model}")
    schema.pop("$defs", None)  # replies hold the same types, which puts them in the document
    return {"requestBody": {"required": True, "content": {JSON: {"schema": schema}}}}


def _table_body(example: str) -> dict[str, Any]:
    content = {CSV: {"schema": {"type": "string"}, "example": example}}
    return {"requestBody": {"required": True, "content": content}}


TRACK = _table_body(
    "time,lat,lon,wind_kt\n2024-06-03T06:00Z,26.6,-79.7,100\n2024-06-03T18:00Z,27.7,-81.1,90\n"
)
WEATHER = _table_body("time,lat,lon,wind_mph,rain_in\n2024-06-03T12:00Z,27.35,-80.3,74,0.9\n")

_TWEET = Tweet.model_json_schema()
_EXAMPLES = [
    {"id": "1", "text": "Sunset from the ferry at Gull Point Pier"},
    {"id": "2", "text": "Finally home", "user": "local_7", "created_at": "2024-05-30T22:15:00Z"},
]

ONE_TWEET = {
    "requestBody": {
        "required": True,
        "description": "A tweet, flat or as Twitter's API delivers it. The example suits `demo`.",
        "content": {JSON: {"schema": _TWEET, "example": _EXAMPLES[0]}},
    }
}
MANY_TWEETS = {
    "requestBody": {
        "required": True,
        "content": {
            JSON: {"schema": {"type": "array", "items": _TWEET}, "example": _EXAMPLES},
            NDJSON: {
                "schema": {"type": "string"},
                "example": b"\n".join(map(orjson.dumps, _EXAMPLES)).decode(),
            },
            CSV: {
                "schema": {"type": "string"},
                "example": "id,text\n" + "".join(f"{t['id']},{t['text']}\n" for t in _EXAMPLES),
            },
        },
    }
}
