"""The passing tweets as a map shows them: in clusters, and one by one where there is room."""

import math

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field
from scipy.spatial import KDTree

from geosift.events.positions import LocationSource
from geosift.events.reading.filters import Listing
from geosift.events.reading.view import View
from geosift.options import Box, wrapped
from geosift.relevance.tags import BITS
from geosift_indexing import boxes
from geosift_indexing.columns import Floats

_TILE_PIXELS, _CLUSTER_PIXELS, _POINT_PIXELS = 256, 32, 8
_REACH = 1.6  # squares
_FEW, _ACROSS = 150, 100  # tweets; the most squares
_MERCATOR_EDGE = 85.05
_SAME_SPOT_DEGREES = 5e-5
_WORLD = [-180.0, -90.0, 180.0, 90.0]


class MapOptions(Listing):
    view: Box | None = Field(None, description="W,S,E,N of the screen. It changes no total.")
    zoom: float = Field(22, ge=0, le=22, description="By default, the closest that `view` allows.")


class Cluster(BaseModel):
    lat: float
    lon: float
    count: int
    sources: dict[str, int] = Field(description="How many have each `location_source`.")
    tags: dict[str, int]
    same_spot: bool = Field(description="Zooming in will not part them.")


class Point(BaseModel):
    id: str
    lat: float
    lon: float
    location_source: str
    radius_km: float | None
    tags: list[str]
    text: str


class Map(BaseModel):
    total: int = Field(description="Tweets that pass.")
    stored: int
    positioned: int = Field(description="Of those that pass.")
    in_view: int
    extent: list[float] | None = Field(description="Without `view`: W,S,E,N of nearly all of them.")
    clusters: list[Cluster]
    points: list[Point]


def map_of(view: View, options: MapOptions) -> Map:
    snapshot, passing = view.snapshot, view.passing(options)
    positioned = passing & ~np.isnan(snapshot.lat)
    rows = np.flatnonzero(positioned)
    lat, lon, box = snapshot.lat[rows], snapshot.lon[rows], options.view or _WORLD
    extent = _extent(lat, lon) if len(rows) and not options.view else None
    inside = boxes.holds(np.array(box), lat, lon, 0)
    # East of the west edge, even across the antimeridian.
    rows, lat, lon = rows[inside], lat[inside], box[0] + (lon[inside] - box[0]) % 360

    group = _groups(lat, lon, options.zoom)
    alone = view.records(snapshot.arrival[rows[np.bincount(group)[group] == 1]])
    return Map(
        total=int(passing.sum()),
        stored=len(snapshot),
        positioned=int(positioned.sum()),
        in_view=len(rows),
        extent=extent,
        clusters=_clusters(group, lat, lon, snapshot.location_source[rows], snapshot.tags[rows]),
        points=[Point(**record | {"text": record["text"][:280]}) for record in alone],
    )


def _groups(lat: Floats, lon: Floats, zoom: float) -> NDArray[np.intp]:
    """A number for each tweet's cluster: squares of screen, which then join a fuller neighbour."""
    if not len(lat):
        return np.zeros(0, np.intp)
    y = np.degrees(np.arcsinh(np.tan(np.radians(lat.clip(-_MERCATOR_EDGE, _MERCATOR_EDGE)))))
    pixels, across = (
        (_POINT_PIXELS, 4 * _ACROSS) if len(lat) <= _FEW else (_CLUSTER_PIXELS, _ACROSS)
    )
    size, span = 360 / _TILE_PIXELS * pixels / 2 ** math.floor(zoom), max(np.ptp(lon), np.ptp(y))
    while span > size * across:
        size *= 2
    # The squares are fixed to the world, so panning hardly moves a cluster.
    column, row = (np.floor(degrees / size).astype(np.intp) for degrees in (lon, y))
    square = (column - column.min()) * (across + 2) + row - row.min()
    counts = np.bincount(square)
    fullest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    sums = np.column_stack([np.bincount(square, degrees) for degrees in (lon, y)])
    centres = sums[fullest] / counts[fullest, None]

    group = np.full(len(counts), -1)
    nearby = KDTree(centres).query_ball_point(centres, _REACH * size)
    for number, (own, neighbours) in enumerate(zip(fullest, nearby, strict=True)):
        if group[own] < 0:
            others = fullest[neighbours]
            group[others[group[others] < 0]] = number
    return group[square]


def _clusters(
    group: NDArray[np.intp], lat: Floats, lon: Floats, source: Floats, tags: Floats
) -> list[Cluster]:
    counts = np.bincount(group)

    lats, lons = (np.bincount(group, degrees) / counts.clip(1) for degrees in (lat, lon))
    spread = np.bincount(group, np.abs(lat - lats[group]) + np.abs(lon - lons[group]))
    has_tags = np.flatnonzero(tags)
    of_tags = {name: has_tags[tags[has_tags].astype(int) & bit > 0] for name, bit in BITS.items()}
    of_sources = {kind.name.lower(): source == kind.value for kind in LocationSource}
    tagged, sources = (
        {name: np.bincount(group[rows], minlength=len(counts)) for name, rows in kinds.items()}
        for kinds in (of_tags, of_sources)
    )
    return [
        Cluster(
            lat=round(lats[at], 6),
            lon=round((lons[at] + 180) % 360 - 180, 6),
            count=counts[at],
            sources={name: each[at] for name, each in sources.items() if each[at]},
            tags={name: each[at] for name, each in tagged.items() if each[at]},
            same_spot=bool(spread[at] < _SAME_SPOT_DEGREES),
        )
        for at in np.flatnonzero(counts > 1)
    ]


def _extent(lat: Floats, lon: Floats) -> list[float]:
    """A few tweets from afar would shrink the rest to a dot."""
    (west, east), (past_west, past_east), (south, north) = np.quantile(
        [lon, lon % 360, lat], [0.01, 0.99], axis=1, method="nearest"
    ).T
    if past_east - past_west < east - west - 1:  # they lie about the antimeridian
        west, east = past_west, past_east
    return [wrapped(west), south, wrapped(east), north]
