"""The index behind `ranked`: posts by their clues, where clues gather, and authors' histories."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from geosift_indexing import grid, histories, ragged
from geosift_indexing.backend import Backend
from geosift_indexing.clues import Clues, clues_of, tabulate
from geosift_indexing.columns import Floats, Ints, Mask, Singles
from geosift_indexing.posts import Hits, Posts
from geosift_indexing.ragged import Owners
from geosift_indexing.similarities import Similarity
from geosift_indexing.sites import hubs, site_table
from geosift_indexing.table import keys_of

HITS, QUERY_CLUES, SPOT_CLUES, HUBS = 30, 12, 8, 4
_PAIR_WEIGHT = 0.6  # a pair repeats much of what its two words say
_AT_ONCE = 10_000  # posts
_CLUES, _STATISTICS, _TIMELINE, _HUBS = "clues", "statistics", "timeline", "hubs.npy"


@dataclass(frozen=True)
class Matches:
    """What the index knows of each query's text. Sites are padded with nowhere, scores with 0."""

    hits: NDArray[np.void]  # the sites of the most similar posts
    hit_scores: Singles
    full_score: Singles  # of a post that had all the query's best clues
    clues: NDArray[np.void]  # the STATISTICS of the most telling clues
    clue_weights: Singles
    spots: NDArray[np.void]  # the sites where those clues gather: (queries, clues, SPOTS)
    venue: NDArray[np.void]  # the STATISTICS of the one term that is its whole venue
    words: Ints
    unfamiliar_words: Ints
    pairs: Ints
    unfamiliar_pairs: Ints
    records: list[list[str]] | None  # of the hits, on request


class ClueIndex:
    def __init__(self, backend: Backend) -> None:
        self._posts, self._statistics = backend.documents(_CLUES), backend.table(_STATISTICS)
        self._timeline = backend.timeline(_TIMELINE)
        self._size = len(self._timeline)
        self.hubs = np.load(backend.folder / _HUBS)

    @classmethod
    def build(
        cls,
        backend: Backend,
        posts: Posts,
        styles: NDArray[np.int8],
        clues: Clues,
        newest_first: Iterable[str] | None = None,
    ) -> Self:
        """Index posts that are in time order. Their records come back with hits on request."""
        sites = site_table(posts, styles)
        table, numbers = tabulate(clues, sites, grid.cell_of(posts.lat, posts.lon))
        useful = ~_too_common(table.rows["uses"], len(posts))[numbers]
        # Backwards, so that the newer of two equal posts wins.
        documents = _backwards(clues.post[useful], numbers[useful], len(posts))
        backwards = sites.take(np.arange(len(posts) - 1, -2, -1))
        backend.write_documents(_CLUES, documents, backwards, newest_first, [Similarity.IDF])

        second = histories.whole_seconds(posts.time, unknown=0)
        order = np.lexsort((second, posts.author))
        in_turn = sites.take(np.append(order, -1))
        backend.write_timeline(_TIMELINE, posts.author[order], second[order], in_turn)
        turns = np.append(order.argsort(), -1).astype(np.int32)
        table.rows["spot"] = turns[table.rows["spot"]]
        backend.write_table(_STATISTICS, table)
        np.save(backend.folder / _HUBS, sites.take(hubs(sites, HUBS)))
        return cls(backend)

    def match(self, terms: list[str], venues: list[str], *, records: bool = False) -> Matches:
        """Search with each text's best clues, weighted by IDF times their concentration."""
        count, clues = len(terms), clues_of(terms)
        # One look-up, as it may cross the network. The empty term is never a clue.
        keys = np.concatenate([clues.key, keys_of(map(str.encode, ["", *venues]))])
        found = self._statistics.look_up(keys)
        stats, unseen = found[: len(clues.key)], len(clues.key)
        clue = stats["number"]
        boost = concentration(stats) * np.where(clues.is_pair, _PAIR_WEIGHT, 1)
        boost[_too_common(stats["uses"], self._size)] = 0
        idf = np.log1p((self._size - stats["uses"] + 0.5) / (stats["uses"] + 0.5))  # as Lucene's

        best = ragged.best_first(clues.post, idf * boost, count, QUERY_CLUES)
        weights = np.append(idf * boost, 0)[best].astype("f4")
        asked = best[weights > 0]
        hits = self._search(clues.post[asked], clue[asked], boost[asked], count, records)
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

    def _search(
        self, query: Owners, clues: Ints, boosts: Singles, count: int, records: bool
    ) -> Hits:
        """Scores are in thousandths: whole numbers are much quicker to write than fractions."""
        thousandths = np.maximum(np.rint(boosts * 1000), 1).astype(int).tolist()
        words = [f"{clue}|{boost}" for clue, boost in zip(clues.tolist(), thousandths, strict=True)]
        queries = ragged.join(query, words, count)
        return self._posts.search(queries, Similarity.IDF, HITS, records=records)


def _backwards(post: NDArray[np.int32], clue: NDArray[np.int32], posts: int) -> Iterator[str]:
    """Each post's clues as a document, from the last post to the first.

    All have one more term, since Lucene's IDF does not count a document that has none.
    """
    for end in range(posts, 0, -_AT_ONCE):
        start = max(end - _AT_ONCE, 0)
        uses = slice(*np.searchsorted(post, np.array([start, end], post.dtype)))
        words = list(map(str, clue[uses].tolist()))
        yield from map("- ".__add__, ragged.join(post[uses] - start, words, end - start)[::-1])


def concentration(stats: NDArray[np.void]) -> Singles:
    """The share of a clue's uses at its main spot, discounted when it has had few."""
    return stats["spot_uses"][..., 0] / (stats["uses"] + 1.0)


def _too_common(uses: Singles, posts: int) -> Mask:
    """Such clues say little and take most of a search's time."""
    return uses > max(0.02 * posts, 1000)
