"""Searching a Lucene index whose documents are numbered in the order they were written."""

import functools
import itertools
import weakref
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import orjson

from geosift_indexing import jvm, pipelines
from geosift_indexing.columns import Floats, Ints
from geosift_indexing.embedded.layout import BARE, LUCENE, RECORD, TERMS, directory, lucene
from geosift_indexing.jvm import Java, java
from geosift_indexing.similarities import SPELLINGS, Similarity

SLICE = 250


class LuceneIndex:
    """An open index. It keeps answering after its folder has been deleted."""

    def __init__(self, folder: Path) -> None:
        self._java = jvm.run(lambda: _Opened(folder))
        weakref.finalize(self, jvm.submit, self._java.close).atexit = False

    def search(
        self, queries: Sequence[str], similarity: Similarity | None, top_n: int
    ) -> tuple[Ints, Floats]:
        """Rows and scores of each query's best documents, padded with row -1 and score 0."""
        job = functools.partial(self._java.search, similarity=similarity, top_n=top_n)
        found = list(map(orjson.loads, jvm.in_slices(job, queries, SLICE)))
        values = itertools.chain.from_iterable(itertools.chain.from_iterable(found))
        score, row, _shard = np.fromiter(values, float).reshape(-1, 3).T
        filled = np.arange(top_n) < np.fromiter(map(len, found), int)[:, None]
        rows, scores = np.full(filled.shape, -1), np.zeros(filled.shape)
        rows[filled], scores[filled] = row, score
        return rows, scores

    def records(self, rows: Ints) -> list[list[str]]:
        """The records stored with each query's hits."""
        return [jvm.run(functools.partial(self._java.records, hits)) for hits in rows.tolist()]


class _Opened:
    """An index's Java objects. Even letting go of one is a Java call, so all this is for jobs."""

    def __init__(self, folder: Path) -> None:
        self._reader = lucene("index.DirectoryReader").open(directory(folder))
        self._pipelines: dict[tuple[Similarity | None, int], Java] = {}

    def search(
        self, queries: Sequence[str], similarity: Similarity | None, top_n: int
    ) -> list[str]:
        if (similarity, top_n) not in self._pipelines:
            self._pipelines[similarity, top_n] = _search_pipeline(self._reader, similarity, top_n)
        return pipelines.apply(self._pipelines[similarity, top_n], queries)

    def records(self, rows: list[int]) -> list[str]:
        stored = self._reader.storedFields()
        return [stored.document(row).get(RECORD) for row in rows if row >= 0]

    def close(self) -> None:
        self._reader.close()
        del self._reader, self._pipelines


def _search_pipeline(reader: Java, similarity: Similarity | None, top_n: int) -> Java:
    """Query text -> hits, as a JSON array of [score, row, shard]."""
    searcher = lucene("search.IndexSearcher")(reader.getContext())
    spelling = SPELLINGS[similarity].lucene if similarity else ("BooleanSimilarity",)
    searcher.setSimilarity(_similarity(*spelling))
    is_bare = similarity in (Similarity.IDF, None) and reader.getDocCount(BARE)
    in_field, or_nothing, new_collector, search, read_hits, to_json = _shared_steps()
    build_query = pipelines.bind(in_field, 0, BARE if is_bare else TERMS)
    # A count threshold of N, not Lucene's 1,000, lets it skip hopeless documents at once.
    count = java("java.lang.Integer")(top_n)
    collector = pipelines.bind(new_collector, 0, count, None, count)
    top_docs = pipelines.supply(pipelines.bind(search, 0, searcher), 1, collector)
    return pipelines.pipeline(build_query, or_nothing, top_docs, read_hits, to_json)


@functools.cache
def _shared_steps() -> tuple[Java, ...]:
    analyzer = lucene("analysis.custom.CustomAnalyzer").builder()
    analyzer.withTokenizer("whitespace", "rule", "java")
    analyzer.addTokenFilter("delimitedBoost", "delimiter", "|")
    builder = lucene("util.QueryBuilder")(analyzer.build())

    jackson = "com.fasterxml.jackson."
    mapper = java(jackson + "databind.ObjectMapper")()
    as_array = java(jackson + "annotation.JsonFormat$Value").forShape(
        java(jackson + "annotation.JsonFormat$Shape").ARRAY
    )
    hit = java("java.lang.Class").forName(LUCENE + "search.ScoreDoc")
    mapper.configOverride(hit).setFormat(as_array)

    method, bind = pipelines.method, pipelines.bind
    text, anything, search = "java.lang.String", "java.lang.Object", LUCENE + "search."
    build_query = method(LUCENE + "util.QueryBuilder", "createBooleanQuery", text, text)
    or_else = method("java.util.Objects", "requireNonNullElse", anything, anything)
    return (
        bind(build_query, 0, builder),
        bind(or_else, 1, lucene("search.MatchNoDocsQuery")()),  # no terms build a null query
        pipelines.constructor(
            search + "TopScoreDocCollectorManager", "int", search + "ScoreDoc", "int"
        ),
        method(search + "IndexSearcher", "search", search + "Query", search + "CollectorManager"),
        pipelines.field(search + "TopDocs", "scoreDocs"),
        bind(method(jackson + "databind.ObjectMapper", "writeValueAsString", anything), 0, mapper),
    )


def _similarity(name: str, *arguments: str | float) -> Java:
    built = [_similarity(part) if isinstance(part, str) else part for part in arguments]
    return lucene(f"search.similarities.{name}")(*built)
