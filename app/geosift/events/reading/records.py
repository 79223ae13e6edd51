"""Scored tweets as users see them: flat, so that one record is also a CSV row or a map feature."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from geosift.events.fit import Scores
from geosift.events.positions import LocationSource
from geosift.places.kinds import Kind
from geosift.places.mentions.fields import MentionFields
from geosift.relevance.batch import Batch, listed
from geosift.relevance.geo.scorer import WeatherSource
from geosift.relevance.tags import names_in
from geosift.tweets.record import TIMES, Details
from geosift.tweets.writing import columns_of

type Record = dict[str, Any]


class _Scored(BaseModel):
    id: str = Field(description="For a tweet that came without one, a hash of its content.")
    user: str | None
    user_id: str | None
    created_at: datetime | None
    text: str
    lat: float | None
    lon: float | None
    location_source: str | None = Field(description="mention, geotag, predicted or place.")
    location_confidence: float | None
    radius_km: float | None
    geo_score: float | None
    text_score: float
    user_score: float | None
    image_score: float | None = Field(description="0 for a tweet with no picture.")
    unscored: dict[str, str] = Field(description="Why a score is null.")
    tags: list[str]
    p_flood: float | None = Field(description="Of its best picture, if that is related.")
    p_wind: float | None
    p_destruction: float | None
    images: tuple[str, ...]
    automated: bool
    duplicate_of: str | None
    label: bool | None = Field(description="An analyst's mark: related or not.")
    wind_mph: float | None = Field(description="At the tweet's place and hour, like the next five.")
    rain_in: float | None
    weather_source: str | None
    eye_km: float | None
    storm_wind_mph: float | None
    storm_pressure_mb: float | None
    geo_peak_at: datetime | None = Field(description="The hour that gave `geo_score`.")


class _Unshown(BaseModel):
    input_lat: float | None = Field(description="Its own point, if that is not shown as a geotag.")
    input_lon: float | None


class ScoredTweet(MentionFields, _Unshown, Details, _Scored):
    """A tweet of an event, with its scores, tags and position."""


class BadRow(BaseModel):
    error: str


COLUMNS = columns_of(ScoredTweet)


def iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z")


_SHOWN: dict[str, Callable[[float], Any]] = {
    **dict.fromkeys((*TIMES, "geo_peak_at"), iso),
    "location_source": lambda number: LocationSource(int(number)).name.lower(),
    "weather_source": lambda number: WeatherSource(int(number)).name.lower(),
    "mention_kind": lambda number: Kind(int(number)).label,
    "tags": names_in,
}


def describe(
    batch: Batch, scores: Scores, duplicate_of: Sequence[str | None], *, has_track: bool
) -> list[Record]:
    arrays = vars(batch) | vars(scores)
    for name in ("lat", "lon"):
        is_shown = scores.location_source == LocationSource.GEOTAG
        arrays[f"input_{name}"] = np.where(is_shown, np.nan, getattr(batch, name))
    columns = {
        "duplicate_of": duplicate_of,
        "place_bbox": [box and list(box) for box in batch.values("place_bbox")],
        "unscored": _unscored(batch, scores, has_track),
    }
    for name, kind in COLUMNS.items():
        if name in columns:
            continue
        if name in Details.model_fields and name not in _SHOWN:
            columns[name] = batch.values(name)
        else:
            columns[name] = listed(arrays[name], _SHOWN.get(name, None if kind is str else kind))
    return [
        dict(zip(COLUMNS, row, strict=True)) for row in zip(*map(columns.get, COLUMNS), strict=True)
    ]


def _unscored(batch: Batch, scores: Scores, has_track: bool) -> list[dict[str, str]]:
    geo = np.select(
        [
            ~np.isnan(scores.geo_score),
            np.full(len(scores), not has_track),
            *map(np.isnan, (scores.lat, scores.created_at, scores.eye_km)),
        ],
        ["", "no_track", "no_position", "no_time", "outside_track_time"],
        "no_wind",
    )
    user = np.where(np.isnan(scores.user_score), "no_followers_count", "")
    image = np.where(np.isnan(scores.image_score), batch.image_problem, "")
    return [
        {name: why for name, why in zip(("geo", "user", "image"), whys, strict=True) if why}
        for whys in zip(geo.tolist(), user.tolist(), image.tolist(), strict=True)
    ]
