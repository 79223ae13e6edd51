"""How a layout is described."""

import functools
from collections.abc import Callable, Collection
from dataclasses import dataclass

from geosift.tweets.networks.nested import Json
from geosift.tweets.spelling import column_key


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    source: str  # where its layout is laid down
    marks: str  # columns that together give it away
    # For each field, its columns in order of preference, with bars between; "" if it has none.
    # A dot reaches into an object. Fields that are not listed are found by their usual names.
    columns: dict[str, str]
    mend: Callable[[Json, Json], Json] | None = None  # from the fields and the row, better fields
    private: str = ""  # columns that are not kept in `extra`

    def wrote(self, keys: Collection[str]) -> bool:
        return all(mark in keys for mark in self._marks)

    @functools.cached_property
    def _marks(self) -> list[str]:
        return list(map(column_key, self.marks.split(",")))
