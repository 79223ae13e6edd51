"""Authors' posts, found by query."""

import itertools
from dataclasses import dataclass

import numpy as np

from geosift_indexing.backend import Rows
from geosift_indexing.columns import Ints
from geosift_indexing.opensearch.cluster import Json
from geosift_indexing.opensearch.index import Index, packed

_AUTHORS_AT_ONCE = 1_000


@dataclass(frozen=True)
class Timeline:
    index: Index

    def __len__(self) -> int:
        return self.index.size

    def create(self, author: Ints, second: Ints, rows: Rows) -> None:
        self.index.create(
            (
                {"author": int(who), "second": int(when), "row": packed(row)}
                for who, when, row in zip(author, second, rows[:-1], strict=True)
            ),
            {"author": {"type": "long"}, "second": {"type": "long"}},
        )

    def turns(self, author: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
        spans = self._spans(np.unique(author).tolist())
        table = np.array([spans.get(who, (0, 0, 0)) for who in author.tolist()], int)
        first, size, newest = table.reshape(-1, 3).T
        earlier, is_past = size.copy(), second < newest  # which a live tweet never is
        counts = map(_count_up_to, author[is_past].tolist(), second[is_past].tolist(), strict=True)
        earlier[is_past] = [r["hits"]["total"]["value"] for r in self.index.search(list(counts))]
        return first, earlier, size

    def take(self, turns: Ints) -> Rows:
        distinct = np.unique(turns[turns >= 0])
        fetched = self.index.fetch(distinct) + self.index.padding.tobytes()
        rows = np.frombuffer(fetched, self.index.padding.dtype)
        return rows.take(np.where(turns >= 0, np.searchsorted(distinct, turns), -1))

    def _spans(self, authors: list[int]) -> dict[int, tuple[float, float, float]]:
        """Each one's first turn, number of posts and newest second."""
        ends = {"first": {"min": {"field": "number"}}, "newest": {"max": {"field": "second"}}}
        by_author = {"terms": {"field": "author", "size": _AUTHORS_AT_ONCE}, "aggs": ends}
        bodies = [
            {"size": 0, "query": {"terms": {"author": some}}, "aggs": {"authors": by_author}}
            for some in itertools.batched(authors, _AUTHORS_AT_ONCE)
        ]
        return {
            each["key"]: (each["first"]["value"], each["doc_count"], each["newest"]["value"])
            for reply in self.index.search(bodies)
            for each in reply["aggregations"]["authors"]["buckets"]
        }


def _count_up_to(author: int, second: int) -> Json:
    theirs = [{"term": {"author": author}}, {"range": {"second": {"lte": second}}}]
    return {"size": 0, "track_total_hits": True, "query": {"bool": {"filter": theirs}}}
