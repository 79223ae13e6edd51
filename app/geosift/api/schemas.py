"""The shapes and examples of bodies and replies.

Routes read and write their own bodies, for speed and for CSV, so a test holds replies to these.
"""

from typing import Any, Self

import orjson
from pydantic import BaseModel, ConfigDict, Field, model_validator

from geosift.api.media import ANY_FILE, CSV, JSON, NDJSON
from geosift.events.reading.records import BadRow, ScoredTweet
from geosift.geolocation.location import Hit, Location
from geosift.geolocation.storage.manifest import Manifest
from geosift.tweets.conventions import Conventions
from geosift.tweets.record import Tweet
from geosift.tweets.values import Identifier


class Reply(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Locations(Reply):
    results: list[Location]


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


class Scored(Reply):
    results: list[ScoredTweet | BadRow]


class Converted(Reply):
    results: list[Tweet | BadRow]


class FileOptions(Conventions):
    encoding: str = Field("utf-8", description="Of files without a byte-order mark.")


class Forgetting(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"users": ["local_7"]}]}
    )

    ids: list[Identifier] = Field([], description="Of tweets.")
    users: list[Identifier] = Field([], description="Authors' handles or ids.")

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not self.ids and not self.users:
            raise ValueError("give ids or users")
        return self


# Routes parse these themselves, so FastAPI does not know to describe them.
BODY_MODELS: set[type[BaseModel]] = set()
_BINARY = {"type": "string", "format": "binary"}


def _reference(model: type[BaseModel]) -> dict[str, str]:
    BODY_MODELS.add(model)
    return {"$ref": f"#/components/schemas/{model.__name__}"}


def json_body(model: type[BaseModel]) -> dict[str, Any]:
    [example] = model.model_json_schema()["examples"]
    content = {JSON: {"schema": _reference(model), "example": example}}
    return {"requestBody": {"required": True, "content": content}}


def files_body(*fields: str, whole: str = ANY_FILE, example: str | None = None) -> dict[str, Any]:
    """A form of files, or one file as the whole body."""
    form = {
        "type": "object",
        "properties": {field: {"type": "array", "items": _BINARY} for field in fields},
    }
    content = _table_body(example)["requestBody"]["content"] if example else {}
    content |= {"multipart/form-data": {"schema": form}, whole: {"schema": _BINARY}}
    return {"requestBody": {"required": True, "content": content}}


def binary(*media_types: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {kind: {"schema": _BINARY} for kind in media_types}}}


def _table_body(example: str) -> dict[str, Any]:
    content = {CSV: {"schema": {"type": "string"}, "example": example}}
    return {"requestBody": {"required": True, "content": content}}


TRACK = _table_body(
    "time,lat,lon,wind_kt\n2024-06-03T06:00Z,26.6,-79.7,100\n2024-06-03T18:00Z,27.7,-81.1,90\n"
)
WEATHER = _table_body("time,lat,lon,wind_mph,rain_in\n2024-06-03T12:00Z,27.35,-80.3,74,0.9\n")

MARKS = _table_body("id,related\n3000000000,no\n")
GEOTAGGED = "text,user,lat,lon\n" + "".join(
    f"{words} {n},local_{n % 8},27.2{n % 2}5,-80.4\n"
    for n, words in enumerate(["At the pier", "At the market"] * 10)
)

_TWEET = _reference(Tweet)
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
