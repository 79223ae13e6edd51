"""An open atlas. Exact names are held in memory and shapes are mapped from disk. Lucene finds the
names that a text misspells or gives in part.
"""

import functools
import itertools
import re
from collections.abc import Collection
from pathlib import Path

import numpy as np
import orjson
from rapidfuzz.distance import OSA

from geosift.places.atlas import tables
from geosift.places.atlas.report import FOLDER
from geosift.places.kinds import Kind
from geosift.places.street_names import StreetName
from geosift.places.vocabulary import KEYS, ORDINALS, ROUTES
from geosift_indexing.backend import Backend, Rows
from geosift_indexing.similarities import Similarity
from geosift_indexing.table import mapped

NAMES = "names.json"
_INDEX = "places"
_ROW = np.dtype([("name", "i4")])
_ENGLISH_TYPE = re.compile(r" (st|street|ave?|avenue|rd|road|dr|drive|ln|lane)\b", re.IGNORECASE)
_TRIED = 8  # of Lucene's hits
_LONGEST_WORD = 24


class Atlas:
    def __init__(self, backend: Backend) -> None:
        self.folder = folder = backend.folder / FOLDER
        names = orjson.loads((folder / NAMES).read_bytes())
        self.street_names = list(itertools.starmap(StreetName, names["streets"]))
        self.street_labels: list[str] = names["street_labels"]
        self.spot_labels: list[str] = names["spot_labels"]
        # As in "Städtle 38". In English the number comes first, and nearly every street has a type.
        in_english = sum(bool(_ENGLISH_TYPE.search(label)) for label in self.street_labels)
        self.numbers_follow = in_english < len(self.street_labels) / 4
        self.states = frozenset(names["states"])
        self.streets, self.points, self.numbers, self._crossings, self.spots = (
            mapped(folder / f"{name}.npy")
            for name in ("streets", "points", "numbers", "crossings", "spots")
        )
        self._pairs = np.ascontiguousarray(self._crossings["pair"])
        # The rows of each key, and every run of words that a key starts with.
        self.cores, self.spot_keys = (
            _ranges([name.core for name in self.street_names]),
            _ranges(names["spots"]),
        )
        self.area_keys = frozenset(
            itertools.compress(names["spots"], self.spots["kind"] >= Kind.AREA)
        )
        self.core_openings, self.spot_openings = _openings(self.cores), _openings(self.spot_keys)
        self._searched, self._index = _searched(folder), backend.documents(_INDEX)
        self.check = backend.check
        self.split_tag = functools.lru_cache(maxsize=20_000)(self._split_tag)

    @staticmethod
    def index(backend: Backend) -> None:
        """Write the Lucene index of the atlas that is in the back end's folder."""
        documents = list(map(_terms, _searched(backend.folder / FOLDER)))
        rows = np.array([*range(len(documents)), -1], _ROW)
        backend.write_documents(_INDEX, documents, rows, similarities=[Similarity.BM25])

    def points_of(self, street: int) -> Rows:
        *_, first, end, _, _ = self.streets[street].item()
        return self.points[first:end]

    def crossings(self, one: str, other: str) -> list[tuple[int, int, float, float]]:
        """Of streets with these two cores: each street's number, in that order, and the point."""
        if one not in self.cores or other not in self.cores:
            return []
        first, second = self.cores[one].start, self.cores[other].start
        pair = min(first, second) << tables.PAIR_BITS | max(first, second)
        start, end = self._pairs.searchsorted([pair, pair + 1]).tolist()
        rows = self._crossings[start:end].tolist()
        return [
            (a, b, lat, lon) if first < second else (b, a, lat, lon) for _, a, b, lat, lon in rows
        ]

    def alike(self, wanted: Collection[str]) -> dict[str, list[str]]:
        """For keys that are not here, those that are like them: the closest first."""
        if not wanted:
            return {}
        hits = (
            self._index.search(list(map(_terms, wanted)), Similarity.BM25, _TRIED)
            .points["name"]
            .tolist()
        )
        return {
            key: sorted(
                (self._searched[row] for row in rows if row >= 0),
                key=functools.partial(OSA.distance, key),
            )
            for key, rows in zip(wanted, hits, strict=True)
        }

    @functools.cached_property
    def words(self) -> frozenset[str]:
        own = (word for key in (*self.cores, *self.spot_keys) for word in key.split())
        return frozenset(word for word in (*own, *KEYS, *ORDINALS, *ROUTES, "at") if len(word) > 1)

    def _split_tag(self, letters: str) -> list[str]:
        """Into the fewest of the map's words, or else not at all."""
        best: dict[int, list[str]] = {0: []}
        for end in range(1, min(len(letters), 3 * _LONGEST_WORD) + 1):
            starts = range(max(end - _LONGEST_WORD, 0), end)
            ways = [
                [*best[start], letters[start:end]]
                for start in starts
                if start in best and letters[start:end] in self.words
            ]
            if ways:
                best[end] = min(ways, key=len)
        return best.get(len(letters), [letters])


def _ranges(keys: list[str]) -> dict[str, range]:
    ends = {key: row + 1 for row, key in enumerate(keys)}
    return {
        key: range(start, end)
        for (key, end), start in zip(ends.items(), [0, *ends.values()], strict=False)
        if key
    }


def _openings(keys: Collection[str]) -> frozenset[str]:
    return frozenset(
        opening for key in keys for opening in itertools.accumulate(key.split(), "{} {}".format)
    )


def _searched(folder: Path) -> list[str]:
    """The key of each document."""
    names = orjson.loads((folder / NAMES).read_bytes())
    return list(dict.fromkeys([*(core for core, *_ in names["streets"]), *names["spots"]]))


def _terms(key: str) -> str:
    """Its runs of three letters, most of which a typo leaves whole."""
    padded = f"_{key[:80].replace(' ', '_')}_"
    return " ".join(padded[at : at + 3] for at in range(len(padded) - 2))
