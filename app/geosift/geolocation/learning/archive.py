"""A model's tweets on disk, each analysed once, in the order of its indexes.

A build reads them a column or a few rows at a time, so that their texts are never all in memory.
"""

import functools
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from geosift.geolocation.authors import Authors, Byline
from geosift.geolocation.geotagged import Geotagged
from geosift.geolocation.history import SOURCE
from geosift.geolocation.queries import Queries, geotags
from geosift.geolocation.ranked.far_places import names_in
from geosift.geolocation.ranked.questions import Questions
from geosift.progress import counting
from geosift_indexing.columns import Ints
from geosift_indexing.uses import Uses

_COLUMNS, _USES = "analysed.parquet", "uses.npz"
_SCHEMA = pa.schema(
    {
        "bytes": pa.int32(),  # of its line in the source
        "user": pa.string(),
        "user_id": pa.string(),
        "time": pa.float64(),
        "lat": pa.float64(),
        "lon": pa.float64(),
        "style": pa.int8(),
        "terms": pa.string(),
        "place_names": pa.list_(pa.string()),
    }
)
_AT_ONCE = 10_000


@dataclass(frozen=True)
class Archive:
    folder: Path

    @classmethod
    def found_in(cls, folder: Path) -> Self | None:
        """A region of format 1 has none."""
        return cls(folder) if (folder / _COLUMNS).exists() else None

    @classmethod
    def write(cls, folder: Path, lines: Sequence[bytes], older: Self | None = None) -> Self:
        """`older` holds the first of these lines, and they are not analysed again."""
        with (folder / SOURCE).open("wb") as source:
            source.writelines(lines)
        uses = [older.uses() if older else Uses.of([])]
        batches = list(itertools.batched(lines[len(older or ()) :], _AT_ONCE))
        # Two threads, so that Python works on one batch while Java analyses another.
        with pq.ParquetWriter(folder / _COLUMNS, _SCHEMA) as out, ThreadPoolExecutor(2) as pool:
            for columns in older._batches() if older else ():
                out.write(columns)
            analysed = pool.map(_analysed, counting(batches, "analysing", "batches"), buffersize=2)
            for columns, some in analysed:
                out.write(columns)
                uses.append(some)
        Uses.joined(uses).save(folder / _USES)
        return cls(folder)

    def __len__(self) -> int:
        return len(self._edges) - 1

    def numbers(self, name: str) -> NDArray[Any]:
        parts = [columns[name].to_numpy() for columns in self._batches(name)]
        return np.concatenate(parts) if parts else np.zeros(0, int)

    def terms(self, start: int = 0, end: int | None = None) -> Iterator[str]:
        parts = (columns["terms"].to_pylist() for columns in self._batches("terms"))
        return itertools.islice(itertools.chain.from_iterable(parts), start, end)

    def bylines(self) -> list[Byline]:
        signed: list[Byline] = []
        distinct: dict[Byline, Byline] = {}  # an author's tweets share one tuple
        for columns in self._batches("user", "user_id"):
            some = list(zip(*columns.to_pydict().values(), strict=True))
            signed += map(distinct.setdefault, some, some, strict=True)
        return signed

    def place_names(self) -> Counter[str]:
        parts = (columns[0].flatten().to_pylist() for columns in self._batches("place_names"))
        return Counter(itertools.chain.from_iterable(parts))

    def uses(self) -> Uses:
        return Uses.load(self.folder / _USES)

    def tweets(self, rows: Ints) -> list[Geotagged]:
        return list(map(Geotagged.from_line, self._lines(rows)))

    def records(self, rows: Ints) -> Iterator[str]:
        """For an index to keep, and give back with its hits."""
        return (line[:-1].decode() for line in self._lines(rows))

    def _lines(self, rows: Ints) -> Iterator[bytes]:
        with (self.folder / SOURCE).open("rb") as source:
            for at in range(0, len(rows), _AT_ONCE):
                some = rows[at : at + _AT_ONCE]
                spans = zip(self._edges[some].tolist(), self._edges[some + 1].tolist(), strict=True)
                for start, end in spans:
                    source.seek(start)
                    yield source.read(end - start)

    @functools.cached_property
    def _edges(self) -> Ints:
        return np.cumulative_sum(self.numbers("bytes"), dtype=int, include_initial=True)

    def _batches(self, *names: str) -> Iterator[pa.RecordBatch]:
        with pq.ParquetFile(self.folder / _COLUMNS, pre_buffer=False) as file:
            yield from file.iter_batches(columns=list(names) or None, use_threads=False)


def _analysed(lines: Sequence[bytes]) -> tuple[pa.RecordBatch, Uses]:
    tweets = list(map(Geotagged.from_line, lines))
    queries, (lat, lon) = Queries.of(tweets, Authors.of([])), geotags(tweets)
    questions = Questions.of(queries, terms := queries.analysed())
    columns = {
        "bytes": list(map(len, lines)),
        "user": [tweet.user for tweet in tweets],
        "user_id": [tweet.user_id for tweet in tweets],
        "time": queries.time,
        "lat": lat,
        "lon": lon,
        "style": questions.style,
        "terms": terms,
        "place_names": [names_in(tweet.text) for tweet in tweets],
    }
    return pa.record_batch(columns, _SCHEMA), Uses.of(questions.terms.tolist())
