"""Streets from their pieces and their addresses, and where they cross."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import shapely

from geosift.places.atlas import tables
from geosift.places.atlas.clusters import clusters, middles, reach_km
from geosift.places.street_names import StreetName
from geosift_indexing.backend import Rows
from geosift_indexing.columns import Floats, Ints
from geosift_indexing.ragged import run_starts
from geosift_indexing.sphere import distance_km

_GAP_KM, _STEP_KM = 1.0, 0.15  # the cell that joins a street's pieces; between its kept points
_TOUCH_DEGREES = 0.0003  # about 30 m: lines are often drawn a little short
_AT_ONCE = 50_000


@dataclass(frozen=True)
class Streets:
    names: list[StreetName]  # of each street, in order, so that one core's are together
    labels: list[str]  # as the map writes it
    streets: Rows
    points: Rows
    numbers: Rows
    crossings: Rows

    @classmethod
    def of(cls, pieces: pa.Table, addresses: pa.Table) -> Self:
        names, labels, (piece_name, address_name) = _numbered(pieces["name"], addresses["street"])
        lines = shapely.from_wkb(pieces["line"].to_numpy(zero_copy_only=False))
        piece, lat, lon = _along(lines)
        lat, lon = np.append(lat, addresses["lat"]), np.append(lon, addresses["lon"])
        name = np.append(piece_name[piece], address_name)
        street = clusters(name, lat, lon, _GAP_KM)
        name_of = name[np.unique(street, return_index=True)[1]].tolist()
        names, labels = [names[each] for each in name_of], [labels[each] for each in name_of]

        streets, points = _with_points(street, lat, lon)
        rest = slice(len(piece), None)
        numbers = _numbers(
            streets, street[rest], addresses["number"].to_numpy(), lat[rest], lon[rest]
        )
        of_piece = street[np.searchsorted(piece, np.arange(len(lines)))]
        return cls(
            names,
            labels,
            streets,
            points,
            numbers,
            _crossings(lines, of_piece, core_numbers(names)),
        )


def core_numbers(names: list[StreetName]) -> Ints:
    """For each street, the number of the first that has its core."""
    first: dict[str, int] = {}
    return np.array([first.setdefault(name.core, number) for number, name in enumerate(names)], int)


def _numbered(*columns: pa.ChunkedArray) -> tuple[list[StreetName], list[str], list[Ints]]:
    """The distinct names in order, a label for each, and which one each row has."""
    written = pc.unique(pa.chunked_array([*columns[0].chunks, *columns[1].chunks], pa.string()))
    parsed = list(map(StreetName.of, written.to_pylist()))
    labels = dict(zip(parsed[::-1], written.to_pylist()[::-1], strict=True))
    names = sorted(labels)
    number_of = {name: number for number, name in enumerate(names)}
    numbers = np.array([number_of[name] for name in parsed], int)
    return (
        names,
        [labels[name] for name in names],
        [numbers[pc.index_in(column, written).to_numpy().astype(int)] for column in columns],
    )


def _along(lines: Any) -> tuple[Ints, Floats, Floats]:
    """Points that are evenly spaced on each line, after the line's number."""
    counts = (shapely.length(lines) * tables.KM_PER_DEGREE / _STEP_KM).astype(int).clip(0, 500) + 1
    line = np.repeat(np.arange(len(lines)), counts)
    share = (np.arange(len(line)) - (counts.cumsum() - counts)[line] + 0.5) / counts[line]
    parts = [np.zeros((0, 2))] + [
        shapely.get_coordinates(
            shapely.line_interpolate_point(
                lines[line[at : at + _AT_ONCE]], share[at : at + _AT_ONCE], normalized=True
            )
        )
        for at in range(0, len(line), _AT_ONCE)
    ]
    lon, lat = np.concatenate(parts).T
    return line, lat, lon


def _with_points(street: Ints, lat: Floats, lon: Floats) -> tuple[Rows, Rows]:
    """Each street stands at its point nearest its middle, and keeps one point for each step."""
    cell = np.floor(np.stack([lat, lon]) * tables.KM_PER_DEGREE / _STEP_KM).astype(int) % 2**16
    kept = np.unique(street << 32 | cell[0] << 16 | cell[1], return_index=True)[1]
    street, lat, lon = street[kept], lat[kept], lon[kept]
    first, counts = np.unique(street, return_index=True, return_counts=True)[1:]
    streets = np.zeros(len(first), tables.STREET)
    if len(first):
        middle_lat, middle_lon = middles(street, lat, lon)
        nearest = np.lexsort(
            (distance_km(lat, lon, middle_lat[street], middle_lon[street]), street)
        )[first]
        streets["lat"], streets["lon"] = middle = lat[nearest], lon[nearest]
        streets["radius_km"] = reach_km(street, lat, lon, middle, _STEP_KM / 2)
        streets["first_point"], streets["end_point"] = first, first + counts
    return streets, np.rec.fromarrays([lat, lon], tables.POINT)


def _numbers(streets: Rows, street: Ints, number: Ints, lat: Floats, lon: Floats) -> Rows:
    order = np.lexsort((number, street))
    edges = np.searchsorted(street[order], np.arange(len(streets) + 1))
    streets["first_number"], streets["end_number"] = edges[:-1], edges[1:]
    return np.rec.fromarrays([number[order], lat[order], lon[order]], tables.NUMBER)


def _crossings(lines: Any, street: Ints, core_of: Ints) -> Rows:
    """Bridges count too, since people give them as they give crossings."""
    tree, parts = shapely.STRtree(lines), [np.zeros(0, tables.CROSSING)]
    margin = np.array([-1, -1, 1, 1]) * _TOUCH_DEGREES
    for at in range(0, len(lines), _AT_ONCE):
        one, other = tree.query(
            shapely.box(*(shapely.bounds(lines[at : at + _AT_ONCE]) + margin).T)
        )
        one += at
        is_new = core_of[street[one]] < core_of[street[other]]
        one, other = one[is_new], other[is_new]
        # Two names of one road do not cross.
        is_near = shapely.dwithin(lines[one], lines[other], _TOUCH_DEGREES) & ~shapely.equals_exact(
            lines[one], lines[other]
        )
        one, other = one[is_near], other[is_near]
        lon, lat = shapely.get_coordinates(shapely.shortest_line(lines[one], lines[other]))[::2].T
        pair = core_of[street[one]] << tables.PAIR_BITS | core_of[street[other]]
        parts.append(
            _distinct(
                np.rec.fromarrays([pair, street[one], street[other], lat, lon], tables.CROSSING)
            )
        )
    return _distinct(np.concatenate(parts))


def _distinct(crossings: Rows) -> Rows:
    """In order of pair, with one for two streets in about 100 m."""
    keys = [
        *(crossings[name].round(3) for name in ("lat", "lon")),
        *(crossings[name] for name in ("other", "one", "pair")),
    ]
    order = np.lexsort(keys)
    return np.asarray(crossings[order[run_starts(*(key[order] for key in keys))]])
