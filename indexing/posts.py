"""What goes into an index and what comes out of it, as columns."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from indexing import grid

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
class Columns:
    """A base for records whose fields are arrays of one length, and are sliced together."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, rows: slice | NDArray[Any]) -> Self:
        return type(self)(*(getattr(self, column.name)[rows] for column in fields(self)))

    @classmethod
    def kinds(cls) -> dict[str, type]:
        """For a record of flat columns: `object` for each column of text, `float` for the rest."""
        return {f.name: object if f.type == NDArray[np.object_] else float for f in fields(cls)}

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[Any]]) -> Self:
        """None becomes NaN in a column of numbers."""
        kinds = cls.kinds().values()
        columns = list(zip(*rows, strict=True)) or [()] * len(kinds)
        return cls(*map(np.array, columns, kinds))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        names = [column.name for column in fields(cls)]
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))


@dataclass(frozen=True)
class Posts(Columns):
    """Analysed texts, each with where, when and by whom it was posted.

    `time` is in seconds since 1970. What is unknown is NaN, or NOBODY for an author.
    `is_place` marks a point that stands for a whole town.
    """

    terms: NDArray[np.object_]
    lat: NDArray[np.float64]
    lon: NDArray[np.float64]
    author: NDArray[np.int64]
    time: NDArray[np.float64]
    is_place: NDArray[np.bool_]

    def points(self) -> NDArray[np.void]:
        """A POINT table of these posts."""
        return point_table(self.lat, self.lon, self.is_place, self.author, self.time)


@dataclass(frozen=True)
class Hits:
    """Each query's best documents: arrays of shape (queries, N), best first.

    A query with fewer than N hits is padded with score 0, NaN coordinates and cell -1.
    """

    score: NDArray[np.float64]
    points: NDArray[np.void]
    records: list[list[str]] | None = None

    @property
    def found(self) -> NDArray[np.bool_]:
        return self.points["cell"] >= 0


def point_table(
    lat: NDArray[np.float64],
    lon: NDArray[np.float64],
    is_place: NDArray[np.bool_],
    author: NDArray[np.int64] | int = NOBODY,
    time: NDArray[np.float64] | float = np.nan,
) -> NDArray[np.void]:
    """A POINT for each document, then one for nowhere, so that row -1 yields padding."""
    table = np.zeros(len(lat), POINT)
    table["lat"], table["lon"], table["cell"] = lat, lon, grid.cell_of(lat, lon)
    table["is_place"], table["author"], table["time"] = is_place, author, time
    return np.concatenate([table, _NOWHERE], dtype=POINT)
