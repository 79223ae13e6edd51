"""What a back end stores and answers, whether it is embedded Lucene or OpenSearch.

Each kind of index holds `rows`, a numpy table with one row more than it has entries. That last row
is the padding, which comes back wherever there is nothing to find.
"""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from geosift_indexing.columns import Ints
from geosift_indexing.posts import Hits
from geosift_indexing.similarities import Similarity
from geosift_indexing.table import Table

type Rows = NDArray[np.void]
NOTE = "opensearch.json"  # in an index's folder, if the index itself is in OpenSearch


class EngineError(Exception):
    """The back end cannot give a whole answer now. The message is fit for users."""


class Documents(Protocol):
    def search(
        self, queries: Sequence[str], similarity: Similarity, top_n: int, *, records: bool = False
    ) -> Hits:
        """Each query's best documents. Equal scores go to the one written first.

        A query is space-separated terms, each with an optional weight: `flood|0.5`.
        """


class KeyedRows(Protocol):
    def look_up(self, keys: NDArray[np.uint64]) -> Rows: ...


class Timeline(Protocol):
    """Posts in order of author and then time. A post's place in that order is its turn."""

    def __len__(self) -> int: ...

    def turns(self, author: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
        """Each author's first turn, and how many posts they have up to that second and in all."""

    def take(self, turns: Ints) -> Rows:
        """Turn -1 yields padding."""


class Backend(Protocol):
    """The named indexes of one model. Opening one asks nothing of the network."""

    @property
    def folder(self) -> Path:
        """For files too small to need an index."""

    def write_documents(
        self,
        name: str,
        terms: Iterable[str],
        rows: Rows,
        records: Iterable[str] | None = None,
        similarities: Collection[Similarity] = tuple(Similarity),
    ) -> None:
        """`records` come back with hits on request."""

    def write_table(self, name: str, table: Table) -> None: ...

    def write_timeline(self, name: str, author: Ints, second: Ints, rows: Rows) -> None: ...

    def documents(self, name: str) -> Documents: ...

    def table(self, name: str) -> KeyedRows: ...

    def timeline(self, name: str) -> Timeline: ...

    def check(self) -> None:
        """Raises EngineError unless every index can answer in full."""
