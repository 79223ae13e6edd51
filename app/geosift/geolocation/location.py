"""What a region answers, as users see it."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from geosift.geolocation.answers import Reason
from geosift.geolocation.method import Method
from geosift.places.mentions.fields import MentionFields


class _Answer(BaseModel):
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


class Location(MentionFields, _Answer):
    """With no answer, `lat` and `lon` are null and `reason` says why."""

    model_config = ConfigDict(extra="forbid")

    error: str | None = Field(None, description="Only for a bad row of a batch.")
    explanation: dict[str, Any] | None = Field(None, description="Only with `explain=true`.")


class Hit(BaseModel):
    """A tweet or, with only the last four fields, a cell."""

    id: str | None = None
    user: str | None = None
    created_at: datetime | None = None
    text: str | None = None
    lat: float
    lon: float
    cell: str
    score: float
