"""Parting the points of one name into the places that share it."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from geosift.places.atlas.tables import KM_PER_DEGREE
from geosift_indexing.columns import Floats, Ints
from geosift_indexing.sphere import distance_km, from_xyz, to_xyz

_CELL_BITS = 17  # enough for cells of 350 m


def clusters(name: Ints, lat: Floats, lon: Floats, cell_km: float) -> Ints:
    """A number for each point's cluster, in order of name. Touching cells of one name join."""
    row, column = (
        np.floor((degrees + 181) * KM_PER_DEGREE / cell_km).astype(int) for degrees in (lat, lon)
    )
    cells, which = np.unique((name << _CELL_BITS | row) << _CELL_BITS | column, return_inverse=True)
    if not len(cells):
        return which
    above = 1 << _CELL_BITS
    wanted = cells[:, None] + [1, above - 1, above, above + 1]
    found = np.searchsorted(cells, wanted).clip(max=len(cells) - 1)
    one, side = np.nonzero(cells[found] == wanted)
    links = coo_array((np.ones(len(one), bool), (one, found[one, side])), (len(cells),) * 2)
    return connected_components(links, directed=False)[1].astype(int)[which]


def middles(cluster: Ints, lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
    """Of each cluster."""
    xyz = to_xyz(lat, lon)
    return from_xyz(np.column_stack([np.bincount(cluster, axis) for axis in xyz.T]).astype(float))


def reach_km(
    cluster: Ints,
    lat: Floats,
    lon: Floats,
    middle: tuple[Floats, Floats],
    own_km: Floats | float = 0,
) -> Floats:
    """From each cluster's middle to its furthest point, and past it by that point's own radius."""
    reach = np.zeros(len(middle[0]))
    np.maximum.at(
        reach, cluster, distance_km(lat, lon, middle[0][cluster], middle[1][cluster]) + own_km
    )
    return reach
