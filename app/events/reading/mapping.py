"""The passing tweets as a map shows them: in clusters, and one by one where there is room."""

import math
from collections.abc import Iterable
from enum import Enum

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field
from scipy.spatial import KDTree

from app.events.positions import Source
from app.events.reading.filters import Box, Listing
from app.events.reading.view import View
from app.relevance.tag import Tag
from indexing import boxes
from indexing.columns import Floats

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

    def tally(kind: Floats, kinds: int) -> NDArray[np.intp]:
        flat = np.bincount(group * kinds + kind.astype(int), minlength=len(counts) * kinds)
        return flat.reshape(-1, kinds)

    lats, lons = (np.bincount(group, degrees) / counts.clip(1) for degrees in (lat, lon))
    spread = np.bincount(group, np.abs(lat - lats[group]) + np.abs(lon - lons[group]))
    sources, bits = tally(source, len(Source)), np.arange(2 ** len(Tag))
    tagged = tally(tags, len(bits)) @ np.array([bits & tag.value > 0 for tag in Tag]).T
    return [
        Cluster(
            lat=round(lats[at], 6),
            lon=round((lons[at] + 180) % 360 - 180, 6),
            count=counts[at],
            sources=_named(Source, sources[at]),
            tags=_named(Tag, tagged[at]),
            same_spot=bool(spread[at] < _SAME_SPOT_DEGREES),
        )
        for at in np.flatnonzero(counts > 1)
    ]


def _named(kinds: Iterable[Enum], counts: NDArray[np.intp]) -> dict[str, int]:
    return {kind.name.lower(): n for kind, n in zip(kinds, counts.tolist(), strict=True) if n}


def _extent(lat: Floats, lon: Floats) -> list[float]:
    """A few tweets from afar would shrink the rest to a dot."""
    (west, east), (past_west, past_east), (south, north) = np.quantile(
        [lon, lon % 360, lat], [0.01, 0.99], axis=1, method="nearest"
    ).T
    if past_east - past_west < east - west - 1:  # they lie about the antimeridian
        west, east = past_west, past_east
    return [boxes.wrapped(west), south, boxes.wrapped(east), north]
