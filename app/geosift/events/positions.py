"""Where each tweet goes on the map: the best that is known of these.

In order: an address or a crossing that it gives, its geotag, a confident prediction or a landmark
that it names, a street or an area that it names, and its network's place.
"""

import functools
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from geosift.geolocation.centroids import on_centroids
from geosift.geolocation.locating import CHUNK
from geosift.geolocation.options import MIN_CONFIDENCE, LocateOptions
from geosift.geolocation.queries import Queries
from geosift.geolocation.ranked.questions import TOWN_KM
from geosift.geolocation.version import RegionVersion
from geosift.places.kinds import PRECISE, Kind
from geosift.places.mentions.columns import Mention, Pins, find, with_addresses
from geosift.relevance.batch import Batch
from geosift_indexing import boxes
from geosift_indexing.columns import Columns, Floats, Mask
from geosift_indexing.posts import NOBODY
from geosift_indexing.sphere import distance_km

type Centroids = frozenset[tuple[float, float]]
CENTROID_RADIUS_KM = 10
_WIDEST_STREET_KM, _WIDEST_AREA_KM = 1.5, 10  # a wider mention is no position
_GEOTAG_SLACK_KM = 0.25  # a geotag this near to a mention is the same place, and more exact


class LocationSource(IntEnum):
    GEOTAG = 0
    PLACE = 1
    PREDICTED = 2
    MENTION = 3


@dataclass(frozen=True)
class _Points(Columns):
    lat: Floats
    lon: Floats
    location_source: Floats
    location_confidence: Floats
    radius_km: Floats


@dataclass(frozen=True)
class Positions(Mention, _Points):
    pass


def find_centroids(batch: Batch) -> Centroids:
    rows = np.flatnonzero(~np.isnan(batch.lat))
    author = np.array([hash(name) for name in batch.author], int)[rows]
    rows = rows[on_centroids(batch.text[rows].tolist(), batch.lat[rows], batch.lon[rows], author)]
    return frozenset(zip(batch.lat[rows].tolist(), batch.lon[rows].tolist(), strict=True))


def positions(
    batch: Batch, centroids: Centroids, region: RegionVersion | None, *, assume_local: bool
) -> Positions:
    texts = list(map(with_addresses, batch.text.tolist(), batch.values("extra"), strict=True))
    mention, pins = (
        region.ask(lambda now: find(texts, batch.box, now.atlas))
        if region
        else find(texts, batch.box, None)
    )
    table = np.full((5, len(batch)), np.nan)

    def put(rows: Mask | NDArray[np.intp], *values: Floats | float) -> None:
        """Each call overrides those before it."""
        for column, value in zip(table, values, strict=True):
            column[rows] = value

    def put_pins(rows: Mask) -> None:
        some = pins[rows]
        put(rows, some.lat, some.lon, LocationSource.MENTION, some.confidence, some.radius_km)

    reach = boxes.reach_km(batch.box)
    is_town = reach <= TOWN_KM  # a state-sized box is no position
    lat, lon = boxes.centre(batch.box[is_town])
    put(is_town, lat, (lon + 180) % 360 - 180, LocationSource.PLACE, np.nan, reach[is_town])

    is_narrow = pins.radius_km <= np.where(
        pins.kind >= Kind.AREA, _WIDEST_AREA_KM, _WIDEST_STREET_KM
    )
    is_in_box = np.isnan(reach) | boxes.holds(batch.box, pins.lat, pins.lon, 0)
    is_named = is_narrow & is_in_box & ~(reach < pins.radius_km)
    put_pins(is_named)

    tagged, gives_address = ~np.isnan(batch.lat), np.isin(mention.mention_kind, PRECISE)
    if region and region.model:
        # A venue's box is already better than a prediction. And whoever gives an address is not
        # to be shown at their usual spot, even if no map has that address.
        open_rows = np.flatnonzero(
            ~tagged & (batch.is_retweet == 0) & ~(reach <= 1) & ~gives_address
        )
        for start in range(0, len(open_rows), CHUNK):
            rows = open_rows[start : start + CHUNK]
            sure, *values = region.ask(
                functools.partial(_predict, batch[rows], pins[rows], assume_local)
            )
            rows = rows[sure]
            km = distance_km(values[0], values[1], pins.lat[rows], pins.lon[rows])
            is_far = km > pins.radius_km[rows]
            fits = ~(is_named[rows] & is_far) | (pins.kind[rows] == Kind.LANDMARK)
            put(rows[fits], *(column[fits] for column in values))

    known = region.centroids if region else frozenset()
    points = zip(batch.lat[tagged].tolist(), batch.lon[tagged].tolist(), strict=True)
    is_centroid = tagged.copy()
    is_centroid[tagged] = [point in centroids or point in known for point in points]
    km = distance_km(batch.lat, batch.lon, pins.lat, pins.lon)
    rough = is_centroid & ~(is_named & (km <= CENTROID_RADIUS_KM))
    put(rough, batch.lat[rough], batch.lon[rough], LocationSource.PLACE, np.nan, CENTROID_RADIUS_KM)
    exact = tagged & ~is_centroid
    put(exact, batch.lat[exact], batch.lon[exact], LocationSource.GEOTAG, np.nan, np.nan)

    is_confirmed = exact & (km <= pins.radius_km + _GEOTAG_SLACK_KM)
    put_pins(np.isin(pins.kind, PRECISE) & (pins.confidence >= MIN_CONFIDENCE) & ~is_confirmed)
    return Positions(*table, **vars(mention))


def _predict(
    batch: Batch, pins: Pins, assume_local: bool, region: RegionVersion
) -> tuple[NDArray[np.intp], *tuple[Floats, ...]]:
    """The rows that get a confident answer, then the columns of their points."""
    author = region.authors.numbers(list(zip(batch.user, batch.user_id, strict=True)))
    is_named = np.array(list(map(bool, batch.author)))
    queries = Queries(
        batch.text, author, is_named, batch.created_at, batch.box, batch.is_retweet > 0
    )
    # A disaster's stream comes from all over the world.
    local = np.flatnonzero(assume_local | (author != NOBODY) | ~np.isnan(batch.west))
    if not local.size:
        return local, *np.zeros((5, 0))
    found = region.ranked(queries[local], LocateOptions(), pins[local])
    assert found.confidence is not None
    assert found.radius_km is not None
    radius = np.maximum(found.radius_km, found.is_place * CENTROID_RADIUS_KM)
    source = np.full(len(local), float(LocationSource.PREDICTED))
    if found.is_mention is not None:
        source[found.is_mention] = LocationSource.MENTION
    columns = local, found.lat, found.lon, source, found.confidence, radius
    return tuple(column[found.answered] for column in columns)  # type: ignore[return-value]
