"""Where each tweet goes on the map: its geotag, else a confident prediction, else its place."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from app.geolocation import boxes
from app.geolocation.centroids import on_centroids
from app.geolocation.locating import CHUNK
from app.geolocation.model import Model
from app.geolocation.options import LocateOptions
from app.geolocation.queries import Queries
from app.geolocation.ranked.questions import TOWN_KM
from app.relevance.batch import Batch, Floats
from indexing.posts import NOBODY, Columns

Centroids = frozenset[tuple[float, float]]
CENTROID_RADIUS_KM = 10


class Source(IntEnum):
    GEOTAG = 0
    PLACE = 1
    PREDICTED = 2


@dataclass(frozen=True)
class Positions(Columns):
    lat: Floats
    lon: Floats
    location_source: Floats
    location_confidence: Floats
    radius_km: Floats


def find_centroids(batch: Batch) -> Centroids:
    rows = np.flatnonzero(~np.isnan(batch.lat))
    author = np.array([hash(name) for name in batch.author], int)[rows]
    rows = rows[on_centroids(batch.text[rows].tolist(), batch.lat[rows], batch.lon[rows], author)]
    return frozenset(zip(batch.lat[rows].tolist(), batch.lon[rows].tolist(), strict=True))


def positions(
    batch: Batch, centroids: Centroids, model: Model | None, *, assume_local: bool
) -> Positions:
    table = np.full((5, len(batch)), np.nan)

    def put(rows: NDArray[np.bool_] | NDArray[np.intp], *values: Floats | float) -> None:
        for column, value in zip(table, values, strict=True):
            column[rows] = value

    reach = boxes.reach_km(batch.box)
    is_town = reach <= TOWN_KM  # a state-sized box is no position
    lat, lon = boxes.centre(batch.box[is_town])
    put(is_town, lat, (lon + 180) % 360 - 180, Source.PLACE, np.nan, reach[is_town])

    tagged = ~np.isnan(batch.lat)
    if model:
        # A venue's box is already better than a prediction.
        open_rows = np.flatnonzero(~tagged & (batch.is_retweet == 0) & ~(reach <= 1))
        for start in range(0, len(open_rows), CHUNK):
            rows = open_rows[start : start + CHUNK]
            queries = _queries(batch[rows], model)
            # A disaster's stream comes from all over the world.
            is_local = assume_local | (queries.author != NOBODY) | ~np.isnan(queries.box[:, 0])
            if is_local.any():
                found = model.answer(queries[is_local], LocateOptions())
                assert found.confidence is not None
                assert found.radius_km is not None
                radius = np.maximum(found.radius_km, found.is_place * CENTROID_RADIUS_KM)
                sure = found.answered
                put(
                    rows[is_local][sure],
                    found.lat[sure],
                    found.lon[sure],
                    Source.PREDICTED,
                    found.confidence[sure],
                    radius[sure],
                )

    points = zip(batch.lat[tagged].tolist(), batch.lon[tagged].tolist(), strict=True)
    is_centroid = np.array(
        [p in centroids or bool(model and model.is_centroid(*p)) for p in points], bool
    )
    source = np.where(is_centroid, Source.PLACE, Source.GEOTAG)
    put(
        tagged,
        batch.lat[tagged],
        batch.lon[tagged],
        source,
        np.nan,
        np.where(is_centroid, CENTROID_RADIUS_KM, np.nan),
    )
    return Positions(*table)


def _queries(batch: Batch, model: Model) -> Queries:
    author = np.array(list(map(model.authors.number, batch.user, batch.user_id)), int)
    is_named = np.array(list(map(bool, batch.author)))
    return Queries(batch.text, author, is_named, batch.created_at, batch.box, batch.is_retweet > 0)
