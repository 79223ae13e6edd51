"""A model's indexes as folders. Once open, they keep answering after the folders are deleted."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from geosift_indexing.backend import Older, Rows
from geosift_indexing.columns import Ints
from geosift_indexing.embedded.lucene import LuceneIndex
from geosift_indexing.embedded.writing import write_index
from geosift_indexing.histories import SECOND_BITS
from geosift_indexing.posts import Hits
from geosift_indexing.similarities import Similarity
from geosift_indexing.table import Table, mapped


class _Documents:
    def __init__(self, folder: Path) -> None:
        self._lucene, self._rows = LuceneIndex(folder / "lucene"), mapped(folder / "rows.npy")

    def search(
        self,
        queries: Sequence[str],
        similarity: Similarity | None,
        top_n: int,
        *,
        records: bool = False,
    ) -> Hits:
        found, scores = self._lucene.search(queries, similarity, top_n)
        stored = self._lucene.records(found) if records else None
        return Hits(scores, self._rows.take(found), stored)


class _Timeline:
    def __init__(self, folder: Path) -> None:
        self._moments, self._rows = mapped(folder / "moments.npy"), mapped(folder / "rows.npy")

    def __len__(self) -> int:
        return len(self._moments)

    def turns(self, author: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
        edges = [_moments(author, 0), _moments(author, second) + 1, _moments(author + 1, 0)]
        first, now, end = np.searchsorted(self._moments, edges)
        return first, now - first, end - first

    def take(self, turns: Ints) -> Rows:
        return self._rows.take(turns)


@dataclass(frozen=True)
class Embedded:
    folder: Path

    def write_documents(
        self,
        name: str,
        terms: Iterable[str],
        rows: Rows,
        records: Iterable[str] | None = None,
        similarities: Collection[Similarity] = tuple(Similarity),
        older: Older | None = None,
    ) -> None:
        kept = older and older._replace(folder=older.folder / name / "lucene")
        write_index(self.folder / name / "lucene", terms, records, similarities, kept)
        np.save(self.folder / name / "rows.npy", rows)

    def write_table(self, name: str, table: Table) -> None:
        table.save(self.folder / name)

    def write_timeline(self, name: str, author: Ints, second: Ints, rows: Rows) -> None:
        (self.folder / name).mkdir(parents=True)
        np.save(self.folder / name / "moments.npy", _moments(author, second))
        np.save(self.folder / name / "rows.npy", rows)

    def documents(self, name: str) -> _Documents:
        return _Documents(self.folder / name)

    def table(self, name: str) -> Table:
        return Table.load(self.folder / name)

    def timeline(self, name: str) -> _Timeline:
        return _Timeline(self.folder / name)

    def check(self) -> None:
        """What has opened will answer."""


def _moments(author: Ints, second: Ints | int) -> Ints:
    """Numbers that sort by author and then time."""
    return author << SECOND_BITS | second
