"""Every tweet that passes a filter, in order, with only a few numbers of each held in memory."""

import functools
from collections.abc import Iterator

import numpy as np
from pydantic import BaseModel, Field

from geosift.events.reading import matching
from geosift.events.reading.filters import Listing
from geosift.events.reading.matching import Copies
from geosift.events.reading.ordering import lowest, sort_keys
from geosift.events.reading.records import Record
from geosift.events.reading.view import View

_AT_ONCE = 2_000


class Exported(BaseModel):
    total: int = Field(description="Tweets that pass.")
    stored: int
    hint: str | None = Field(description="If nothing passes: which condition is to blame.")


class Export:
    """A bad filter fails as this is made, and not when the first record is taken."""

    def __init__(self, view: View, wanted: Listing) -> None:
        self._view, self._wanted, self._stored = view, wanted, 0
        conditions, keys, arrivals, copies = view.resolve(wanted), [], [], []
        search = functools.cache(view.search)  # or each part would ask the database again
        likely = functools.cache(view.likely)
        for part in view.parts():
            found = matching.masks(part, conditions, search, likely)
            rows = np.flatnonzero(matching.all_of(part, found, but="duplicates"))
            self._stored += len(part)
            keys.append(sort_keys(part, rows, wanted.sort))
            arrivals.append(part.arrival[rows])
            copies += [Copies.of(part, rows)] if "duplicates" in found else []
        repeats = Copies.joined(copies).repeats() if copies else np.zeros(0, int)
        key, arrival = (np.delete(np.concatenate(parts), repeats) for parts in (keys, arrivals))
        self._total = len(key)
        self._arrival = arrival[lowest(key, len(key) if wanted.limit is None else wanted.limit)]

    def __iter__(self) -> Iterator[Record]:
        for at in range(0, len(self._arrival), _AT_ONCE):
            yield from self._view.records(self._arrival[at : at + _AT_ONCE])

    def outcome(self) -> Exported:
        hint = None if self._total else self._view.summary(self._wanted).hint
        return Exported(total=self._total, stored=self._stored, hint=hint)
