"""Where each tweet goes on the map: its geotag, else a confident prediction, else its place."""

import functools
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from geosift.geolocation.locating import CHUNK
from geosift.geolocation.model import Model
from geosift.geolocation.options import LocateOptions
from geosift.geolocation.places.centroids import on_centroids
from geosift.geolocation.queries import Queries
from geosift.geolocation.ranked.questions import TOWN_KM
from geosift.geolocation.regions import RegionVersion
from geosift.relevance.batch import Batch
from geosift_indexing import boxes
from geosift_indexing.columns import Columns, Floats, Mask
from geosift_indexing.posts import NOBODY

type Centroids = frozenset[tuple[float, float]]
CENTROID_RADIUS_KM = 10


class LocationSource(IntEnum):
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
    batch: Batch, centroids: Centroids, region: RegionVersion | None, *, assume_local: bool
) -> Positions:
    table = np.full((5, len(batch)), np.nan)

    def put(rows: Mask | NDArray[np.intp], *values: Floats | float) -> None:
        for column, value in zip(table, values, strict=True):
            column[rows] = value

    reach = boxes.reach_km(batch.box)
    is_town = reach <= TOWN_KM  # a state-sized box is no position
    lat, lon = boxes.centre(batch.box[is_town])
    put(is_town, lat, (lon + 180) % 360 - 180, LocationSource.PLACE, np.nan, reach[is_town])

    tagged = ~np.isnan(batch.lat)
    if region:
        # A venue's box is already better than a prediction.
        open_rows = np.flatnonzero(~tagged & (batch.is_retweet == 0) & ~(reach <= 1))
        for start in range(0, len(open_rows), CHUNK):
            rows = open_rows[start : start + CHUNK]
            sure, *values = region.ask(functools.partial(_predict, batch[rows], assume_local))
            put(rows[sure], *values)

    lat, lon = batch.lat[tagged], batch.lon[tagged]
    points = zip(lat.tolist(), lon.tolist(), strict=True)
    known = region.model.centroids if region else frozenset()
    is_centroid = np.array([point in centroids or point in known for point in points], bool)
    source = np.where(is_centroid, LocationSource.PLACE, LocationSource.GEOTAG)
    put(tagged, lat, lon, source, np.nan, np.where(is_centroid, CENTROID_RADIUS_KM, np.nan))
    return Positions(*table)


def _predict(
    batch: Batch, assume_local: bool, model: Model
) -> tuple[NDArray[np.intp], *tuple[Floats | float, ...]]:
    """The rows that get a confident answer, then the columns of their Positions."""
    author = model.authors.numbers(list(zip(batch.user, batch.user_id, strict=True)))
    is_named = np.array(list(map(bool, batch.author)))
    queries = Queries(
        batch.text, author, is_named, batch.created_at, batch.box, batch.is_retweet > 0
    )
    # A disaster's stream comes from all over the world.
    local = np.flatnonzero(assume_local | (author != NOBODY) | ~np.isnan(batch.west))
    if not local.size:
        return local, *[np.nan] * 5
    found = model.answer(queries[local], LocateOptions())
    assert found.confidence is not None
    assert found.radius_km is not None
    radius, sure = np.maximum(found.radius_km, found.is_place * CENTROID_RADIUS_KM), found.answered
    where = found.lat[sure], found.lon[sure]
    return local[sure], *where, LocationSource.PREDICTED, found.confidence[sure], radius[sure]
