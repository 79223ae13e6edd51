"""The ground that a region covers, and how it meets the place boxes of tweets."""

from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from indexing import grid

_KM_PER_DEGREE = 111.2
# A box that misses every occupied cell may still be a quiet spot inside the region.
_REACH_KM = 5.0


def in_box(box: NDArray[np.float64], lat: ArrayLike, lon: ArrayLike, margin_km: float) -> NDArray[np.bool_]:
    """Whether points lie in a box (last axis: west, south, east, north) or within the margin."""
    west, south, east, north = np.moveaxis(box, -1, 0)
    lat_margin = margin_km / _KM_PER_DEGREE
    lon_margin = lat_margin / np.cos(np.radians(lat))
    width = np.where(east >= west, east - west, east - west + 360)  # across the antimeridian
    along = (lon - west + lon_margin) % 360 <= width + 2 * lon_margin
    return np.asarray(along & (lat >= south - lat_margin) & (lat <= north + lat_margin))


class Footprint:
    """The occupied cells, busiest first, each with its number of tweets."""

    def __init__(self, cells: NDArray[np.int64]) -> None:
        self._cells = cells
        self._lat, self._lon = grid.centre_of(cells[0])

    @classmethod
    def of(cls, lat: NDArray[np.float64], lon: NDArray[np.float64]) -> Self:
        cells = np.stack(np.unique(grid.cell_of(lat, lon), return_counts=True))
        return cls(cells[:, np.argsort(-cells[1], kind="stable")])

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(np.load(path))

    def save(self, path: Path) -> None:
        np.save(path, self._cells)

    def __len__(self) -> int:
        return len(self._lat)

    def excludes(self, boxes: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Which boxes lie away from the region. A row of NaN is no box."""
        outside = np.zeros(len(boxes), bool)
        given = ~np.isnan(boxes[:, 0])
        if given.any():
            distinct, which = np.unique(boxes[given], axis=0, return_inverse=True)
            reached = [in_box(box, self._lat, self._lon, _REACH_KM).any() for box in distinct]
            outside[given] = ~np.array(reached)[which]
        return outside
