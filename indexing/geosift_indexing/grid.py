"""A grid of 1 km cells over the whole Earth.

Rows are 1 km of latitude. Each row is cut into as many columns as its circumference has kilometres,
so cells keep their size towards the poles and a row closes exactly at the antimeridian.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geosift_indexing.columns import Floats, Ints
from geosift_indexing.sphere import EARTH_RADIUS_KM

_ROWS = round(math.pi * EARTH_RADIUS_KM)
_ROW_DEGREES = 180 / _ROWS
_ROW_STRIDE = 100_000  # more than the equator's columns


def cell_of(lat: ArrayLike, lon: ArrayLike) -> Ints:
    """The cell that holds each point."""
    row = np.minimum((np.asarray(lat) + 90) // _ROW_DEGREES, _ROWS - 1)
    column = np.floor((np.asarray(lon) + 180) % 360 / 360 * _columns(row))
    return np.asarray(row * _ROW_STRIDE + column, dtype=np.int64)


def centre_of(cell: ArrayLike) -> tuple[Floats, Floats]:
    """The latitude and longitude of each cell's centre."""
    row, column = np.divmod(cell, _ROW_STRIDE)
    return _latitude(row), (column + 0.5) / _columns(row) * 360 - 180


def name_of(cell: int) -> str:
    """A cell's public name, such as `r14450c8937`: its row and column."""
    row, column = divmod(cell, _ROW_STRIDE)
    return f"r{row}c{column}"


def _latitude(row: NDArray[np.number]) -> Floats:
    return np.asarray((row + 0.5) * _ROW_DEGREES - 90)


def _columns(row: NDArray[np.number]) -> Floats:
    return np.asarray(np.rint(2 * _ROWS * np.cos(np.radians(_latitude(row)))))
