"""The arrays that work moves in, and records made of them. Times are seconds since 1970."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Singles = NDArray[np.float32]
type Ints = NDArray[np.int64]
type Mask = NDArray[np.bool_]
type Texts = NDArray[np.object_]

HOUR, DAY = 3_600, 86_400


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
        return {f.name: object if f.type is Texts else float for f in fields(cls)}

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[Any]]) -> Self:
        """None becomes NaN in a column of numbers."""
        kinds = cls.kinds().values()
        columns = list(zip(*rows, strict=True)) or [()] * len(kinds)
        return cls(*map(np.array, columns, kinds, strict=True))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        names = [column.name for column in fields(cls)]
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))
