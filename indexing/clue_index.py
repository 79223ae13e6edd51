"""The index behind `ranked`: posts by their clues, where clues gather, and authors' histories."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from indexing import grid, histories, ragged
from indexing.clues import clues_of, keys_of, statistics
from indexing.lucene import LuceneIndex, write_index
from indexing.posts import Posts
from indexing.ragged import Ints
from indexing.similarities import Similarity
from indexing.sites import hubs, site_table

HITS, QUERY_CLUES, SPOT_CLUES, HUBS = 30, 12, 8, 4
_PAIR_WEIGHT = 0.6  # a pair repeats much of what its two words say
_ARRAYS = ("keys", "statistics", "sites", "timeline", "hubs")


@dataclass(frozen=True)
class Matches:
    """What the index knows of each query's text. Sites are padded with nowhere, scores with 0."""

    hits: NDArray[np.void]  # the sites of the most similar posts
    hit_scores: NDArray[np.float32]
    full_score: NDArray[np.float32]  # of a post that had all the query's best clues
    clues: NDArray[np.void]  # the STATISTICS of the most telling clues
    clue_weights: NDArray[np.float32]
    spots: NDArray[np.void]  # the sites where those clues gather: (queries, clues, SPOTS)
    words: Ints
    unfamiliar_words: Ints
    pairs: Ints
    unfamiliar_pairs: Ints
    records: list[list[str]] | None  # of the hits, on request


class ClueIndex:
    def __init__(self, folder: Path) -> None:
        self._lucene = LuceneIndex(folder / "lucene")
        self._keys, self._statistics, self._sites, self._timeline, hub_rows = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS
        )
        self._size = len(self._sites) - 1
        self.hubs = self._sites.take(hub_rows)

    @classmethod
    def build(
        cls, folder: Path, posts: Posts, styles: NDArray[np.int8], records: Sequence[str] = ()
    ) -> Self:
        """Index posts that are in time order. `records` come back with hits on request."""
        clues = clues_of(posts.terms.tolist())
        keys, clue = np.unique(clues.key, return_inverse=True)
        sites = site_table(posts, styles)
        table = statistics(clue, clues.post, sites, grid.cell_of(posts.lat, posts.lon), len(keys))
        useful = ~_too_common(table["uses"][clue], len(posts))
        documents = ragged.join(
            clues.post[useful], list(map(str, clue[useful].tolist())), len(posts)
        )
        # Backwards, so that the newer of two equal posts wins.
        write_index(folder / "lucene", documents[::-1], records[::-1])
        arrays = (keys, table, sites, histories.timeline_of(posts), hubs(sites, HUBS))
        for name, array in zip(_ARRAYS, arrays, strict=True):
            np.save(folder / f"{name}.npy", array)
        return cls(folder)

    def match(self, terms: list[str], *, records: bool = False) -> Matches:
        """Search with each text's best clues, weighted by IDF times their concentration."""
        count, clues = len(terms), clues_of(terms)
        clue = self._look_up(clues.key)
        stats = self._statistics.take(clue)
        boost = concentration(stats) * np.where(clues.is_pair, _PAIR_WEIGHT, 1)
        boost[_too_common(stats["uses"], self._size)] = 0
        idf = np.log1p((self._size - stats["uses"] + 0.5) / (stats["uses"] + 0.5))  # as Lucene's

        best = ragged.best_first(clues.post, idf * boost, count, QUERY_CLUES)
        weights = np.append(idf * boost, 0)[best].astype("f4")
        asked = best[weights > 0]
        documents, scores = self._search(clues.post[asked], clue[asked], boost[asked], count)
        telling = self._statistics.take(
            np.where(weights > 0, np.append(clue, -1)[best], -1)[:, :SPOT_CLUES]
        )

        def tally(which: NDArray[np.bool_]) -> Ints:
            return np.bincount(clues.post[which], minlength=count)

        return Matches(
            hits=self._sites.take(np.where(documents < 0, -1, self._size - 1 - documents)),
            hit_scores=scores,
            full_score=weights.sum(axis=1),
            clues=telling,
            clue_weights=weights[:, :SPOT_CLUES],
            spots=self._sites.take(telling["spot"]),
            words=tally(~clues.is_pair),
            unfamiliar_words=tally(~clues.is_pair & (clue < 0)),
            pairs=tally(clues.is_pair),
            unfamiliar_pairs=tally(clues.is_pair & (clue < 0)),
            records=self._lucene.records(documents) if records else None,
        )

    def statistics(self, terms: list[str]) -> NDArray[np.void]:
        """The STATISTICS of single terms."""
        return self._statistics.take(self._look_up(keys_of(map(str.encode, terms))))

    def history(self, author: Ints, time: NDArray[np.float64]) -> histories.History:
        return histories.look_up(self._timeline, self._sites, author, time)

    def _look_up(self, keys: NDArray[np.uint64]) -> Ints:
        """Each clue's number, or -1."""
        if not len(self._keys):
            return np.full(len(keys), -1)
        found = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        return np.where(self._keys[found] == keys, found, -1)

    def _search(
        self, query: Ints, clues: Ints, boosts: NDArray[np.float32], count: int
    ) -> tuple[Ints, NDArray[np.float32]]:
        # Whole numbers are much quicker to write than fractions.
        thousandths = np.maximum(np.rint(boosts * 1000), 1).astype(int).tolist()
        words = [f"{clue}|{boost}" for clue, boost in zip(clues.tolist(), thousandths, strict=True)]
        rows, scores = self._lucene.search(ragged.join(query, words, count), Similarity.IDF, HITS)
        return rows, (scores / 1000).astype("f4")


def concentration(stats: NDArray[np.void]) -> NDArray[np.float32]:
    """The share of a clue's uses at its main spot, discounted when it has had few."""
    return stats["spot_uses"][..., 0] / (stats["uses"] + 1.0)


def _too_common(uses: NDArray[np.float32], posts: int) -> NDArray[np.bool_]:
    """Such clues say little and take most of a search's time."""
    return uses > max(0.02 * posts, 1000)
