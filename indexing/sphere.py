"""Distances on the Earth, for arrays of any shape."""

import numpy as np
from haversine import Unit, haversine_vector
from haversine.haversine import get_avg_earth_radius
from numpy.typing import ArrayLike, NDArray

EARTH_RADIUS_KM: float = get_avg_earth_radius(Unit.KILOMETERS)
NEAR_KM = 1.0


def distance_km(
    lat: ArrayLike, lon: ArrayLike, other_lat: ArrayLike, other_lon: ArrayLike
) -> NDArray[np.float64]:
    """The haversine distance between points, broadcast together. NaN where a point is NaN."""
    parts = np.stack(np.broadcast_arrays(lat, lon, other_lat, other_lon), axis=-1)
    pairs = parts.reshape(-1, 4)
    return np.reshape(haversine_vector(pairs[:, :2], pairs[:, 2:], check=False), parts.shape[:-1])
