"""Searching by terms. They come already analysed, so both back ends share one analysis."""

import itertools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from geosift_indexing.backend import Rows
from geosift_indexing.opensearch.cluster import Json
from geosift_indexing.opensearch.index import ROWS_ONLY, Index, hits_of, packed, unpacked
from geosift_indexing.posts import Hits
from geosift_indexing.similarities import SPELLINGS, Similarity


@dataclass(frozen=True)
class Documents:
    index: Index

    def create(
        self,
        terms: Iterable[str],
        rows: Rows,
        records: Iterable[str] | None,
        similarities: Collection[Similarity],
    ) -> None:
        # A similarity belongs to a field, so each has a copy of the terms.
        searched = {"type": "text", "analyzer": "whitespace", "index_options": "freqs"}
        copies = {kind.value: searched | {"similarity": f"our_{kind}"} for kind in similarities}
        unread = {"type": "text", "index": False}
        stored: Iterable[str | None] = records or itertools.repeat(None)
        self.index.create(
            (
                {"terms": text, "row": packed(row), "record": record}
                for text, row, record in zip(terms, rows, stored, strict=False)
            ),
            {"terms": unread | {"fields": copies}, "record": unread},
            {"similarity": {f"our_{kind}": SPELLINGS[kind].opensearch for kind in similarities}},
        )

    def search(
        self,
        queries: Sequence[str],
        similarity: Similarity | None,
        top_n: int,
        *,
        records: bool = False,
    ) -> Hits:
        shape = ROWS_ONLY | {"size": top_n, "sort": ["_score", "number"]}
        if records:
            shape |= {"stored_fields": [], "_source": True}
        asked = [query for query in dict.fromkeys(queries) if query]
        bodies = [shape | {"query": _any_of(query, similarity)} for query in asked]
        # Without dfs, each shard would weigh a term by its own share of the documents.
        phases = "dfs_query_then_fetch" if similarity else "query_then_fetch"
        replies = self.index.search(bodies, search_type=phases)
        by_query = dict(zip(asked, map(hits_of, replies), strict=True))
        found = [by_query.get(query, []) for query in queries]

        hits = [hit for some in found for hit in some]
        filled = np.arange(top_n) < np.fromiter(map(len, found), int)[:, None]
        scores, rows = np.zeros(filled.shape), np.full(filled.shape, self.index.padding)
        scores[filled] = [hit["sort"][0] for hit in hits]
        rows[filled] = np.frombuffer(unpacked(hits), rows.dtype)
        stored = [[hit["_source"]["record"] for hit in some] for some in found] if records else None
        return Hits(scores, rows, stored)


def _any_of(query: str, similarity: Similarity | None) -> Json:
    field = f"terms.{similarity or Similarity.IDF}"

    def clause(term: str, weight: float) -> Json:
        if similarity:
            return {"term": {field: {"value": term, "boost": weight}}}
        return {"constant_score": {"filter": {"term": {field: term}}, "boost": weight}}

    terms = (word.partition("|") for word in query.split(" "))
    return {"bool": {"should": [clause(term, float(weight or 1)) for term, _, weight in terms]}}
