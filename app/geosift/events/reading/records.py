"""Scored tweets as users see them: flat, so that one record is also a CSV row or a map feature."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

import numpy as np
import orjson
from pydantic import BaseModel, Field, create_model

from geosift.events.fit import Scores
from geosift.events.positions import LocationSource
from geosift.places.kinds import Kind
from geosift.places.mentions.fields import MentionFields
from geosift.relevance.batch import Batch, listed
from geosift.relevance.geo.scorer import WeatherSource
from geosift.relevance.tags import BITS, TAGS, names_in
from geosift.relevance.text.tagging import study_in
from geosift.tweets.record import TIMES, Details
from geosift.tweets.writing import columns_of

type Record = dict[str, Any]
type Links = tuple[str | None, int | None]  # the tweet that one repeats, and its incident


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
    label: bool | None = Field(description="Whether most raters found it related.")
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


class _Triage(BaseModel):
    incident: int | None
    marks: dict[str, bool] | None = Field(description="Each rater's word on whether it is related.")
    urgency: float | None = Field(description="From 0 to 100; a call for help has 40 or more.")
    urgent_words: list[str] = Field(description="The words that raised a call's urgency.")
    corrections: dict[str, bool] | None = Field(description="An analyst's word on its tags.")


_Chances: Any = create_model("_Chances", **{tag.chance_field: float | None for tag in TAGS})  # type: ignore[call-overload]


class ScoredTweet(_Chances, _Triage, MentionFields, _Unshown, Details, _Scored):
    """A tweet of an event, with its scores, tags and position."""


class BadRow(BaseModel):
    error: str


COLUMNS = columns_of(ScoredTweet)


def iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z")


_SHOWN: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys((*TIMES, "geo_peak_at"), iso),
    "location_source": lambda number: LocationSource(int(number)).name.lower(),
    "weather_source": lambda number: WeatherSource(int(number)).name.lower(),
    "mention_kind": lambda number: Kind(int(number)).label,
    "tags": names_in,
    **dict.fromkeys(("marks", "corrections"), orjson.loads),
}


def describe(
    batch: Batch, scores: Scores, links: Sequence[Links], *, has_track: bool
) -> list[Record]:
    arrays = vars(batch) | vars(scores)
    for name in ("lat", "lon"):
        is_shown = scores.location_source == LocationSource.GEOTAG
        arrays[f"input_{name}"] = np.where(is_shown, np.nan, getattr(batch, name))
    columns = {
        "duplicate_of": [original for original, _ in links],
        "incident": [incident for _, incident in links],
        "place_bbox": [box and list(box) for box in batch.values("place_bbox")],
        "urgent_words": [
            study_in(study).urgent_words if study and is_call else []
            for study, is_call in zip(
                scores.study, scores.tags.astype(int) & BITS["help"], strict=True
            )
        ],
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
