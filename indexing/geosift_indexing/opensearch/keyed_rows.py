"""A table's rows, several to a document: there are many times more of them than posts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from geosift_indexing.backend import Rows
from geosift_indexing.columns import Ints
from geosift_indexing.opensearch.index import Index, packed
from geosift_indexing.table import Table

_ROWS_A_BUCKET = 8


def buckets_for(table: Table) -> int:
    return len(table.keys) // _ROWS_A_BUCKET + 1


@dataclass(frozen=True)
class KeyedRows:
    index: Index

    def create(self, table: Table) -> None:
        entries = np.zeros(len(table.keys), self._entry)
        entries["key"], entries["row"] = table.keys, table.rows[:-1]
        edges = np.searchsorted(self._bucket_of(table.keys), np.arange(self.index.size + 1))
        buckets = (entries[edges[n] : edges[n + 1]] for n in range(self.index.size))
        self.index.create(({"row": packed(bucket)} for bucket in buckets), {})

    def look_up(self, keys: NDArray[np.uint64]) -> Rows:
        entries = np.frombuffer(self.index.fetch(np.unique(self._bucket_of(keys))), self._entry)
        return Table(entries["key"], np.append(entries["row"], self.index.padding)).look_up(keys)

    @property
    def _entry(self) -> np.dtype[np.void]:
        return np.dtype([("key", "u8"), ("row", self.index.padding.dtype)])

    def _bucket_of(self, keys: NDArray[np.uint64]) -> Ints:
        """In the order of the keys, so that buckets laid end to end are sorted too."""
        return ((keys >> 32) * self.index.size >> 32).astype(int)
