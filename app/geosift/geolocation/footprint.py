"""The ground that a region covers, and how it meets the place boxes of tweets."""

from pathlib import Path
from typing import Self

import numpy as np

from geosift_indexing import boxes, grid
from geosift_indexing.columns import Floats, Ints, Mask

# A box that misses every occupied cell may still be a quiet spot inside the region.
_REACH_KM = 5.0


class Footprint:
    """The occupied cells, busiest first, each with its number of tweets."""

    def __init__(self, cells: Ints) -> None:
        self._cells = cells
        self._lat, self._lon = grid.centre_of(cells[0])

    @classmethod
    def of(cls, lat: Floats, lon: Floats) -> Self:
        cells = np.stack(np.unique(grid.cell_of(lat, lon), return_counts=True))
        return cls(cells[:, np.argsort(-cells[1], kind="stable")])

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(np.load(path))

    def save(self, path: Path) -> None:
        np.save(path, self._cells)

    def __len__(self) -> int:
        return len(self._lat)

    def excludes(self, box: Floats) -> Mask:
        """Which boxes lie away from the region. A row of NaN is no box."""
        outside = np.zeros(len(box), bool)
        given = ~np.isnan(box[:, 0])
        if given.any():
            distinct, which = np.unique(box[given], axis=0, return_inverse=True)
            reached = [boxes.holds(one, self._lat, self._lon, _REACH_KM).any() for one in distinct]
            outside[given] = ~np.array(reached)[which]
        return outside
