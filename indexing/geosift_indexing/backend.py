"""What a back end stores and answers, whether it is embedded Lucene or OpenSearch.

Each kind of index holds `rows`, a numpy table with one row more than it has entries. That last row
is the padding, which comes back wherever there is nothing to find.
"""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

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


class Older(NamedTuple):
    """An embedded model of a region's first posts, whose indexes a newer one takes over."""

    folder: Path
    size: int
    goes_last: bool = False  # whether its documents are numbered after the new ones


class Documents(Protocol):
    def search(
        self,
        queries: Sequence[str],
        similarity: Similarity | None,
        top_n: int,
        *,
        records: bool = False,
    ) -> Hits:
        """Each query's best documents. Equal scores go to the one written first.

        A query is space-separated terms, each with an optional weight: `flood|0.5`. With no
        `similarity`, a document scores the sum of its terms' weights; it must be written for IDF.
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
        older: Older | None = None,
    ) -> None:
        """`records` come back with hits on request.

        With `older`, which only the embedded back end takes, they and `terms` are of the new
        documents alone.
        """

    def write_table(self, name: str, table: Table) -> None: ...

    def write_timeline(self, name: str, author: Ints, second: Ints, rows: Rows) -> None: ...

    def documents(self, name: str) -> Documents: ...

    def table(self, name: str) -> KeyedRows: ...

    def timeline(self, name: str) -> Timeline: ...

    def check(self) -> None:
        """Raises EngineError unless every index can answer in full."""
