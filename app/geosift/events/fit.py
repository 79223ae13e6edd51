"""A fit: every model and scale of an event, frozen together, and the scores that it gives."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from geosift.events.definition import Definition
from geosift.events.positions import Centroids, Positions, find_centroids, positions
from geosift.geolocation.version import RegionVersion
from geosift.relevance.batch import Batch
from geosift.relevance.geo.functions import Function
from geosift.relevance.geo.scorer import GeoScorer, Weather
from geosift.relevance.geo.stations import Stations
from geosift.relevance.geo.track import Track
from geosift.relevance.image.scorer import ImageScorer
from geosift.relevance.scale import Scale
from geosift.relevance.tags import BITS, TAGS
from geosift.relevance.text.hazards import criteria_for
from geosift.relevance.text.semantic import Semantic
from geosift.relevance.text.tagger.tagger import Tagger
from geosift.relevance.text.tagging import Tagged, Tagging, tagged
from geosift.relevance.text.templates import Templates
from geosift.relevance.text.word2vec import DailyWord2Vec
from geosift.relevance.user.scorer import UserScorer
from geosift_indexing.columns import Floats

_POSITIONS_TO_SCALE = 50_000


@dataclass(frozen=True)
class Scores(Tagged, Weather, Positions):
    """NaN where a value cannot be worked out."""

    created_at: Floats
    geo_score: Floats
    text_score: Floats
    user_score: Floats
    image_score: Floats
    automated: Floats


_DECIMALS = {
    "lat": 8,
    "lon": 8,
    "location_confidence": 4,
    "radius_km": 3,
    "mention_lat": 6,
    "mention_lon": 6,
    "mention_radius_km": 3,
    "rain_in": 3,
    "created_at": 3,
} | {tag.chance_field: 3 for tag in TAGS}


@dataclass(frozen=True)
class Surroundings:
    """What a fit reads but does not hold."""

    track: Track | None
    stations: Stations | None
    region: Callable[[], RegionVersion | None]  # as it is now, so that what it forgets is not used
    tagger: Callable[[], Tagger | None]  # None only for word2vec, which needs no download


class Learnt(BaseModel):
    """The part of a fit that depends on the tweets alone, and outlives new weather."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    text: Semantic | DailyWord2Vec
    templates: Templates
    user: UserScorer
    centroids: Centroids
    tagging: Tagging = Tagging()

    @classmethod
    def of(cls, batch: Batch, definition: Definition, tagger: Tagger | None) -> Self:
        terms = tuple(definition.terms)
        text: Semantic | DailyWord2Vec
        if tagger and definition.text_model == "semantic":
            criteria = tuple(definition.criteria) or criteria_for(
                definition.hazard, definition.terms
            )
            text = Semantic(terms, criteria).fitted(batch, tagger)
        else:
            text = DailyWord2Vec(terms, definition.text_formula, definition.seed).fitted(batch)
        return cls(
            text=text,
            tagging=Tagging.fit(batch, tagger) if tagger else Tagging(),
            templates=Templates.fit(batch),
            user=UserScorer().fitted(batch),
            centroids=find_centroids(batch),
        )


class Fit(BaseModel):
    definition: Definition
    learnt: Learnt
    geo_function: Function
    geo_scale: Scale
    image: ImageScorer

    @classmethod
    def of(cls, batch: Batch, definition: Definition, learnt: Learnt, around: Surroundings) -> Self:
        geo = GeoScorer.unfitted(
            around.track, around.stations, definition.geo_function, definition.geo_hours
        )
        if around.track:
            some = batch[:: len(batch) // _POSITIONS_TO_SCALE + 1]
            where = positions(
                some, learnt.centroids, around.region(), assume_local=definition.assume_local
            )
            geo = geo.fitted(where.lat, where.lon, some.created_at, definition.geo_scaling)
        return cls(
            definition=definition,
            learnt=learnt,
            geo_function=geo.function,
            geo_scale=geo.scale,
            image=ImageScorer.fit(batch.p_related, definition.image_scaling),
        )


@dataclass(frozen=True)
class Scorer:
    fit: Fit
    around: Surroundings

    @functools.cached_property
    def geo(self) -> GeoScorer:
        fit, around = self.fit, self.around
        return GeoScorer(
            around.track, around.stations, fit.geo_function, fit.definition.geo_hours, fit.geo_scale
        )

    def __call__(self, batch: Batch) -> Scores:
        learnt, assume_local = self.fit.learnt, self.fit.definition.assume_local
        where = positions(batch, learnt.centroids, self.around.region(), assume_local=assume_local)
        learnt_scores = {
            "created_at": batch.created_at,
            "user_score": learnt.user.score(batch),
            "automated": learnt.templates.are_automated(batch).astype(float),
        }
        return self.rescaled(batch, _rounded(vars(where) | self._of_text(batch) | learnt_scores))

    def _of_text(self, batch: Batch) -> dict[str, Any]:
        text, tagger = self.fit.learnt.text, self.around.tagger()
        read = self.fit.learnt.tagging.read(batch, tagger) if tagger else None
        tags = tagged(batch, read)
        if isinstance(text, Semantic):
            assert tagger
            assert read is not None
            score = text.score(batch, read, tagger)
        else:
            score = text.score(batch)
        # A call for help is related, whatever its words, unless an analyst says that it is not.
        is_call = tags.tags.astype(int) & BITS["help"] > 0
        score = np.where(is_call, np.maximum(score, 50 + 50 * tags.help_chance), score)
        return vars(tags) | {
            "text_score": np.where(np.isnan(batch.label), score, 100 * batch.label)
        }

    def rescaled(self, batch: Batch, known: Mapping[str, Any]) -> Scores:
        """Works out only what a fit can change without relearning, which is the quick part."""
        geo = dict(vars(self.geo.conditions(known["lat"], known["lon"], batch.created_at)))
        scaled = {
            "geo_score": self.geo.scale(geo.pop("peak")),
            "image_score": self.fit.image.score(batch),
        }
        return Scores(**{**known, **_rounded(geo | scaled)})


def _rounded(columns: dict[str, Any]) -> dict[str, Any]:
    """Filters compare what users see."""
    return {
        name: values if values.dtype == object else values.round(_DECIMALS.get(name, 1))
        for name, values in columns.items()
    }
