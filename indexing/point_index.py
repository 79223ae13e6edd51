"""A Lucene index whose documents each stand at a point."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from indexing import grid
from indexing.lucene import LuceneIndex, write_index
from indexing.posts import Hits, Posts, point_table
from indexing.similarities import Similarity


class PointIndex:
    def __init__(self, folder: Path) -> None:
        self._lucene = LuceneIndex(folder / "lucene")
        self._points = np.asarray(np.load(folder / "points.npy", mmap_mode="r"))

    @classmethod
    def of_tweets(cls, folder: Path, posts: Posts, records: Sequence[str] = ()) -> Self:
        """Index one document a post. `records` come back with hits on request."""
        return cls._build(folder, posts.terms.tolist(), posts.points(), records)

    @classmethod
    def of_cells(cls, folder: Path, posts: Posts) -> Self:
        """Index one document a cell, standing at its centre: all the terms posted in it."""
        members: dict[int, list[int]] = {}
        for row, cell in enumerate(grid.cell_of(posts.lat, posts.lon).tolist()):
            members.setdefault(cell, []).append(row)
        documents = [" ".join(posts.terms[rows]) for rows in members.values()]
        is_place = np.array([posts.is_place[rows].mean() > 0.5 for rows in members.values()])
        return cls._build(folder, documents, point_table(*grid.centre_of(list(members)), is_place))

    @classmethod
    def _build(
        cls,
        folder: Path,
        documents: Sequence[str],
        points: NDArray[np.void],
        records: Sequence[str] = (),
    ) -> Self:
        write_index(folder / "lucene", documents, records)
        np.save(folder / "points.npy", points)
        return cls(folder)

    def search(
        self, queries: Sequence[str], similarity: Similarity, top_n: int, *, records: bool = False
    ) -> Hits:
        """The Top-N documents for each analysed text. Ties go to the one indexed first."""
        rows, scores = self._lucene.search(queries, similarity, top_n)
        stored = self._lucene.records(rows) if records else None
        return Hits(scores, self._points.take(rows), stored)
