"""What goes into an index and what comes out of it, as columns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from geosift_indexing import grid
from geosift_indexing.columns import Columns, Floats, Ints, Mask

NOBODY = -1

POINT = np.dtype(
    [
        ("lat", "f8"),
        ("lon", "f8"),
        ("cell", "i8"),
        ("author", "i8"),
        ("time", "f8"),
        ("is_place", "?"),
    ],
    align=True,
)
_NOWHERE = np.array([(np.nan, np.nan, -1, NOBODY, np.nan, False)], POINT)


@dataclass(frozen=True)
class Posts(Columns):
    """Where, when and by whom each was posted.

    `time` is in seconds since 1970. What is unknown is NaN, or NOBODY for an author.
    `is_place` marks a point that stands for a whole town.
    """

    lat: Floats
    lon: Floats
    author: Ints
    time: Floats
    is_place: Mask

    def points(self) -> NDArray[np.void]:
        """A POINT table of these posts."""
        return point_table(self.lat, self.lon, self.is_place, self.author, self.time)


@dataclass(frozen=True)
class Hits:
    """Each query's best documents: arrays of shape (queries, N), best first.

    A query with fewer than N hits is padded with score 0, NaN coordinates and cell -1.
    """

    score: Floats
    points: NDArray[np.void]
    records: list[list[str]] | None = None

    @property
    def found(self) -> Mask:
        return self.points["cell"] >= 0


def point_table(
    lat: Floats,
    lon: Floats,
    is_place: Mask,
    author: Ints | int = NOBODY,
    time: Floats | float = np.nan,
) -> NDArray[np.void]:
    """A POINT for each document, then one for nowhere, so that row -1 yields padding."""
    table = np.zeros(len(lat), POINT)
    table["lat"], table["lon"], table["cell"] = lat, lon, grid.cell_of(lat, lon)
    table["is_place"], table["author"], table["time"] = is_place, author, time
    return np.concatenate([table, _NOWHERE], dtype=POINT)
