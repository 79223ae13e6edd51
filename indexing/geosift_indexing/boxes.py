"""Place boxes: west, south, east and north on the last axis. They may cross the antimeridian."""

import numpy as np

from geosift_indexing.columns import Floats, Mask
from geosift_indexing.sphere import distance_km

_KM_PER_DEGREE = 111.2


def holds(box: Floats, lat: Floats, lon: Floats, margin_km: float) -> Mask:
    """Whether points lie in a box or within the margin."""
    west, south, _, north = np.moveaxis(box, -1, 0)
    lat_margin, lon_margin = _degrees(margin_km, lat)
    along = (lon - west + lon_margin) % 360 <= _width(box) + 2 * lon_margin
    return along & (lat >= south - lat_margin) & (lat <= north + lat_margin)


def centre(box: Floats) -> tuple[Floats, Floats]:
    return (box[..., 1] + box[..., 3]) / 2, box[..., 0] + _width(box) / 2


def reach_km(box: Floats) -> Floats:
    """From the centre to a corner."""
    return distance_km(*centre(box), box[..., 1], box[..., 0])


def around(lat: Floats, lon: Floats, km: Floats) -> Floats:
    """Boxes whose four sides lie these distances from the points."""
    lats, lons = _degrees(km, lat[:, None])
    return np.column_stack([lon - lons[:, 0], lat - lats[:, 1], lon + lons[:, 2], lat + lats[:, 3]])


def _width(box: Floats) -> Floats:
    width = box[..., 2] - box[..., 0]
    return np.where(width < 0, width + 360, width)


def _degrees(km: Floats | float, lat: Floats) -> tuple[Floats, Floats]:
    of_latitude = np.asarray(km / _KM_PER_DEGREE)
    return of_latitude, of_latitude / np.cos(np.radians(lat))
