"""Distances on the Earth, for arrays of any shape."""

import numpy as np
from numpy.typing import ArrayLike

from geosift_indexing.columns import Floats, Singles
from geosift_indexing.imports import without

with without("numba"):  # it would spend a second compiling
    from haversine import Unit, haversine_vector
    from haversine.haversine import get_avg_earth_radius

EARTH_RADIUS_KM: float = get_avg_earth_radius(Unit.KILOMETERS)
NEAR_KM = 1.0


def distance_km(
    lat: ArrayLike, lon: ArrayLike, other_lat: ArrayLike, other_lon: ArrayLike
) -> Floats:
    """The haversine distance between points, broadcast together. NaN where a point is NaN."""
    parts = np.stack(np.broadcast_arrays(lat, lon, other_lat, other_lon), axis=-1)
    pairs = parts.reshape(-1, 4)
    return np.reshape(haversine_vector(pairs[:, :2], pairs[:, 2:], check=False), parts.shape[:-1])


def to_xyz(lat: ArrayLike, lon: ArrayLike) -> Floats:
    """Points as vectors from the Earth's centre, in km, along a new last axis."""
    phi, lam = np.radians(np.asarray(lat)), np.radians(np.asarray(lon))
    unit = [np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)]
    return EARTH_RADIUS_KM * np.stack(unit, axis=-1)


def from_xyz(xyz: Floats) -> tuple[Floats, Floats]:
    """The latitude and longitude under each vector."""
    x, y, z = xyz[..., 0], xyz[..., 1], xyz[..., 2]
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def squared_km(xyz: Floats, others: Floats) -> Singles:
    """Squared chords from each of (..., A, 3) to each of (..., B, 3), as (..., A, B).

    One matrix product, where haversine needs six transcendentals a pair. Up to 100 km, chord and
    arc differ by a metre at most. The zero vector, used as padding, is far from everything.
    """
    closeness = xyz @ others.swapaxes(-1, -2)
    closeness -= EARTH_RADIUS_KM**2
    return np.abs(np.multiply(closeness, -2, dtype=np.float32))  # rounding can go below zero
