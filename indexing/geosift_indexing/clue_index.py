"""The index behind `ranked`: posts by their clues, where clues gather, and authors' histories."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from geosift_indexing import histories, ragged
from geosift_indexing.backend import Backend
from geosift_indexing.clues import clues_of
from geosift_indexing.columns import Floats, Ints, Mask, Singles
from geosift_indexing.posts import Hits
from geosift_indexing.ragged import Owners
from geosift_indexing.spots import concentration
from geosift_indexing.table import keys_of

HITS, QUERY_CLUES, SPOT_CLUES, HUBS = 30, 12, 8, 4
CLUES, STATISTICS, TIMELINE, HUBS_FILE = "clues", "statistics", "timeline", "hubs.npy"
_PAIR_WEIGHT = 0.6  # a pair repeats much of what its two words say
_WHOLE = 2**23  # makes a weight a whole number, which is much quicker to write than a fraction


@dataclass(frozen=True)
class Matches:
    """What the index knows of each query's text. Sites are padded with nowhere, scores with 0."""

    hits: NDArray[np.void]  # the sites of the most similar posts
    hit_scores: Singles
    full_score: Singles  # of a post that had all the query's best clues
    clues: NDArray[np.void]  # the statistics of the most telling clues
    clue_weights: Singles
    spots: NDArray[np.void]  # the sites where those clues gather: (queries, clues, SPOTS)
    venue: NDArray[np.void]  # the statistics of the one term that is its whole venue
    words: Ints
    unfamiliar_words: Ints
    pairs: Ints
    unfamiliar_pairs: Ints
    records: list[list[str]] | None  # of the hits, on request


class ClueIndex:
    def __init__(self, backend: Backend) -> None:
        self._posts, self._statistics = backend.documents(CLUES), backend.table(STATISTICS)
        self._timeline = backend.timeline(TIMELINE)
        self._size = len(self._timeline)
        self.hubs = np.load(backend.folder / HUBS_FILE)

    def match(self, terms: list[str], venues: list[str], *, records: bool = False) -> Matches:
        """Search with each text's best clues, weighted by IDF times their concentration."""
        count, clues = len(terms), clues_of(terms)
        # One look-up, as it may cross the network. The empty term is never a clue.
        keys = np.concatenate([clues.key, keys_of(map(str.encode, ["", *venues]))])
        found = self._statistics.look_up(keys)
        stats, unseen = found[: len(clues.key)], len(clues.key)
        clue = stats["number"]
        idf = self._idf(stats["uses"])
        boost = concentration(stats) * np.where(clues.is_pair, _PAIR_WEIGHT, 1)
        boost[too_common(stats["uses"], self._size)] = 0

        best = ragged.best_first(clues.post, idf * boost, count, QUERY_CLUES)
        weights = np.append(idf * boost, 0)[best].astype("f4")
        asked = best[weights > 0]
        hits = self._search(clues.post[asked], stats[asked], boost[asked], count, records)
        telling = found.take(np.where(weights > 0, best, unseen)[:, :SPOT_CLUES])

        def tally(which: Mask) -> Ints:
            return np.bincount(clues.post[which], minlength=count)

        return Matches(
            hits=hits.points,
            hit_scores=(hits.score / 1000).astype("f4"),
            full_score=weights.sum(axis=1),
            clues=telling,
            clue_weights=weights[:, :SPOT_CLUES],
            spots=self._timeline.take(telling["spot"]),
            venue=found[unseen + 1 :],
            words=tally(~clues.is_pair),
            unfamiliar_words=tally(~clues.is_pair & (clue < 0)),
            pairs=tally(clues.is_pair),
            unfamiliar_pairs=tally(clues.is_pair & (clue < 0)),
            records=hits.records,
        )

    def history(self, author: Ints, time: Floats) -> histories.History:
        return histories.look_up(self._timeline, author, time)

    def _idf(self, uses: NDArray[np.floating]) -> NDArray[np.floating]:
        return np.log1p((self._size - uses + 0.5) / (uses + 0.5))  # as BM25's

    def _search(
        self, query: Owners, stats: NDArray[np.void], boosts: Floats, count: int, records: bool
    ) -> Hits:
        """Scores are in thousandths. Stored trees were fitted on this very rounding."""
        idf = self._idf(stats["uses"].astype(float)).astype("f4")
        weights = np.maximum(np.rint(boosts * 1000), 1).astype("f4") * idf * _WHOLE
        pairs = zip(stats["number"].tolist(), weights.astype(int).tolist(), strict=True)
        queries = ragged.join(query, [f"{clue}|{weight}" for clue, weight in pairs], count)
        hits = self._posts.search(queries, None, HITS, records=records)
        return replace(hits, score=hits.score.astype("f4").astype(float) / _WHOLE)


def too_common(uses: Singles | Ints, posts: int) -> Mask:
    """Such clues say little and take most of a search's time."""
    return uses > max(0.02 * posts, 1000)
