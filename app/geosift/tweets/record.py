"""The table of a tweet's fields. Readers, batches, SQL, exports and the API's schema follow it."""

import hashlib
import re
from typing import Annotated, Self, get_args

from pydantic import AwareDatetime, BaseModel, Field, model_validator

from geosift.tweets.values import Box, Count, Identifier, Images, Latitude, Longitude, Text

_ANTARCTIC, _ARCTIC = -60, 72  # the latitudes between which nearly everyone lives
_DAMAGED_ID = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d+")


class Also:
    """The names that tables give a field, in order of preference. Without it, only its own."""

    def __init__(self, *names: str) -> None:
        self.names = names


def _of_author(*names: str) -> tuple[str, ...]:
    return tuple(f"{owner}{name}" for name in names for owner in ("", "user_", "author_"))


_HANDLES = Also(*_of_author("screen_name", "username", "handle"), "user", "author")
_TIMES = Also(
    *("created_at", "tweet_created_at", "tweet_created", "created_at_utc", "timestamp_utc"),
    *("timestamp", "datetime", "datetime_utc", "date_utc", "date", "tweet_date", "created"),
    *("posted_at", "tweet_time", "time_utc", "time"),
)
_LONGITUDES = Also("lon", "longitude", "lng", "long", "geo_lon", "geo_lng", "geo_long", "tweet_lon")
_TEXTS = Also(
    "full_text",
    "text",
    "tweet_text",
    "tweet",
    "raw_content",
    "content",
    "message",
    "body",
    "description",
)
_ACCOUNT_TIMES = Also(
    *("account_created_at", "user_timestamp_utc", "user_created_at", "user_created"),
    "author_created_at",
)
_PICTURES = Also("images", "image", "photos", "photo", "image_url", "image_path", "media_urls")


class Details(BaseModel):
    """The fields that an event stores and gives back as they came. A new one goes last."""

    place_bbox: Annotated[Box | None, Also("place_bbox", "place_coordinates")] = Field(
        None, description="West, south, east, north."
    )
    is_retweet: bool = False
    followers_count: Annotated[Count | None, Also(*_of_author("followers_count", "followers"))] = (
        None
    )
    friends_count: Annotated[
        Count | None, Also(*_of_author("friends_count", "friends", "following_count"))
    ] = None
    statuses_count: Annotated[Count | None, Also(*_of_author("statuses_count"), "user_tweets")] = (
        None
    )
    account_created_at: Annotated[AwareDatetime | None, _ACCOUNT_TIMES] = None
    verified: Annotated[bool | None, Also(*_of_author("verified"))] = None
    verified_type: Annotated[Identifier | None, Also(*_of_author("verified_type"))] = None
    images: Annotated[Images, _PICTURES] = Field(
        (), description="URLs, data: URLs or, in a file, paths beside it."
    )
    edited_at: AwareDatetime | None = None
    extra: dict[str, str | int | float | bool] | None = Field(
        None, description="A table's other columns."
    )


class _Post(BaseModel):
    id: Annotated[Identifier | None, Also("id_str", "tweet_id", "status_id", "post_id", "id")] = (
        None
    )
    user: Annotated[Identifier | None, _HANDLES] = Field(
        None, description="The author's handle, with or without @."
    )
    user_id: Annotated[Identifier | None, Also("user_id_str", "user_id", "author_id")] = None
    created_at: Annotated[AwareDatetime | None, _TIMES] = None
    lat: Annotated[Latitude | None, Also("lat", "latitude", "geo_lat", "tweet_lat")] = Field(
        None, description="An exact geotag, never a place's centre."
    )
    lon: Annotated[Longitude | None, _LONGITUDES] = None
    text: Annotated[Text, _TEXTS]


class Tweet(Details, _Post):
    """One post, from any network. Only `text` is required."""

    @model_validator(mode="after")
    def _settle(self) -> Self:
        if (self.lat is None) != (self.lon is None):
            given, missing = ("lon", "lat") if self.lat is None else ("lat", "lon")
            raise ValueError(f"{missing}: missing, though {given} is given")
        if self.lat == 0 and self.lon == 0:  # what many tools write for "no location"
            self.lat = self.lon = None
        if self.lat and self.lon and self.lat < _ANTARCTIC and _ANTARCTIC < self.lon < _ARCTIC:
            raise ValueError(
                f"lat: {self.lat} is in Antarctica; are latitude and longitude swapped?"
            )
        if self.place_bbox and self.place_bbox[1] > self.place_bbox[3]:
            raise ValueError("place_bbox: south is above north; the order is west,south,east,north")
        if self.place_bbox == (0, 0, 0, 0):
            self.place_bbox = None
        if self.text.startswith("RT @"):
            self.is_retweet = True
        return self

    @property
    def has_damaged_id(self) -> bool:
        """Whether a spreadsheet has rounded the id to something like 9.06E+17."""
        return bool(self.id and "+" in self.id and _DAMAGED_ID.fullmatch(self.id))

    @property
    def key(self) -> str:
        """The id or, when that is absent or damaged, a hash of author, time and text."""
        if self.id and not self.has_damaged_id:
            return self.id
        # With no time, only the point tells two "I'm at Starbucks" apart.
        occasion = self.created_at.timestamp() if self.created_at else (self.lat, self.lon)
        content = repr((self.user_id, self.user, occasion, self.text))
        return hashlib.blake2b(content.encode(), digest_size=16).hexdigest()


ALIASES = {
    name: next((note.names for note in field.metadata if isinstance(note, Also)), (name,))
    for name, field in Tweet.model_fields.items()
}
TIMES = tuple(
    name
    for name, field in Tweet.model_fields.items()
    if AwareDatetime in get_args(field.annotation)
)
