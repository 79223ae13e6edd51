"""The index behind `ranked`: posts by their clues, authors' histories, and where clues gather."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from indexing import ragged
from indexing.clues import clues_of, statistics
from indexing.lucene import LuceneIndex, write_index
from indexing.posts import NOBODY, Posts
from indexing.ragged import Ints
from indexing.similarities import Similarity
from indexing.sites import site_table

import os,json
X=json.loads(os.environ.get("X","{}"))
HITS, OWN_HITS, QUERY_CLUES, SPOT_CLUES = X.get("hits",30), X.get("own",8), X.get("qc",12), X.get("sc",8)
RECENT, EARLIER = X.get("rec",32), X.get("ear",32)
_TOO_COMMON = X.get("common",0.02)


@dataclass(frozen=True)
class Evidence:
    """What the index knows that bears on each query. Every array has a row a query.

    Sites are padded with nowhere, and their scores with 0.
    """

    hits: NDArray[np.void]  # the most similar posts
    hit_scores: NDArray[np.float64]
    own_hits: NDArray[np.void]  # the author's own most similar posts
    own_scores: NDArray[np.float64]
    history: NDArray[np.void]  # the author's latest posts, then a sample of earlier ones
    history_weights: NDArray[np.float64]  # how many posts each stands for
    clues: NDArray[np.void]  # the STATISTICS of the most telling clues
    clue_weights: NDArray[np.float64]
    spots: NDArray[np.void]  # where those clues gather: (queries, clues, SPOTS)
    full_score: NDArray[np.float64]  # what a post with every clue of the query would score
    words: Ints
    unfamiliar_words: Ints
    pairs: Ints
    unfamiliar_pairs: Ints
    busiest: NDArray[np.void]
    extra: object


class ClueIndex:
    def __init__(self, folder: Path) -> None:
        self._lucene = LuceneIndex(folder / "lucene")
        self._keys, self._statistics, self._sites, self._by_author, self._authors = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
            for name in ("keys", "statistics", "sites", "by_author", "authors")
        )
        self._size = len(self._sites) - 1
        self._busiest = int(self._sites["cell_share"].argmax())

    @classmethod
    def build(cls, folder: Path, posts: Posts, styles: NDArray[np.int8]) -> Self:
        """Index posts that are in time order."""
        clues = clues_of(posts.terms.tolist())
        keys, clue = np.unique(clues.key, return_inverse=True)
        sites = site_table(posts, styles)
        table = statistics(clue, clues.post, sites, len(keys))
        useful = ~_too_common(table["uses"][clue], len(posts))
        shared = ragged.join(clues.post[useful], list(map(str, clue[useful].tolist())), len(posts))
        word = ~clues.is_pair & (posts.author[clues.post] != NOBODY) & bool(X.get("useown",0))
        own = _own_terms(posts.author[clues.post[word]], clue[word])
        own_texts = ragged.join(clues.post[word], list(map(str, own.tolist())), len(posts))
        write_index(folder / "lucene", [f"{a} {b}" for a, b in zip(shared, own_texts, strict=True)])
        by_author = np.argsort(posts.author, kind="stable")
        arrays = {"keys": keys, "statistics": table, "sites": sites, "by_author": by_author, "authors": posts.author[by_author]}
        for name, array in arrays.items():
            np.save(folder / f"{name}.npy", array)
        return cls(folder)

    def evidence(self, terms: list[str], author: Ints) -> Evidence:
        count = len(terms)
        clues = clues_of(terms)
        clue = self._look_up(clues.key)
        stats = self._statistics.take(clue)
        known = clue >= 0
        idf = np.log1p((self._size - stats["uses"] + 0.5) / (stats["uses"] + 0.5))
        boost = concentration(stats) * np.where(clues.is_pair, X.get("pair",0.6), 1) * ~_too_common(stats["uses"], self._size)
        weight = idf * boost

        best = ragged.best_first(clues.post, weight, count, QUERY_CLUES)
        best_weights = np.append(weight, 0)[best]
        asked = best[best_weights > 0]
        rows, scores = self._search(clues.post[asked], clue[asked], boost[asked], count, HITS)
        own = np.flatnonzero(known & ~clues.is_pair & (author[clues.post] != NOBODY) & bool(X.get("useown",0)))
        own_terms = _own_terms(author[clues.post[own]], clue[own])
        own_rows, own_scores = self._search(clues.post[own], own_terms, (idf[own] / 10) ** X.get("oi",1) * (concentration(stats[own])+X.get("oc",0.3)), count, OWN_HITS)
        hits = self._sites.take(rows)
        au=hits["author"];w=(scores/np.maximum(scores[:,:1],1e-9))**X.get("gp",3);tot=((au[:,:,None]==au[:,None,:])@w[:,:,None])[:,:,0]
        guess=au[np.arange(count),tot.argmax(1)];self.guess=tot.max(1)/np.maximum(w.sum(1),1e-9)
        self.own=(au==author[:,None])&(au>=0)
        if X.get("guess"): author=np.where(author==NOBODY,guess,author)
        history, history_weights = self._history(author)
        telling = self._statistics.take(np.append(clue, -1)[best[:, :SPOT_CLUES]])

        def tally(which: NDArray[np.bool_]) -> Ints:
            return np.bincount(clues.post[which], minlength=count)

        return Evidence(
            hits=hits,extra=(self.guess,self.own),
            hit_scores=scores,
            own_hits=self._sites.take(own_rows),
            own_scores=own_scores,
            history=self._sites.take(history),
            history_weights=history_weights,
            clues=telling,
            clue_weights=best_weights[:, :SPOT_CLUES],
            spots=self._sites.take(telling["spot"]),
            full_score=best_weights.sum(axis=1),
            words=tally(~clues.is_pair),
            unfamiliar_words=tally(~clues.is_pair & ~known),
            pairs=tally(clues.is_pair),
            unfamiliar_pairs=tally(clues.is_pair & ~known),
            busiest=self._sites.take(np.full((count, 1), self._busiest)),
        )

    def _look_up(self, keys: NDArray[np.uint64]) -> Ints:
        """Each clue's number, or -1."""
        if not len(self._keys):
            return np.full(len(keys), -1)
        found = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        return np.where(self._keys[found] == keys, found, -1)

    def _search(
        self, query: Ints, terms: Ints, boosts: NDArray[np.float64], count: int, top_n: int
    ) -> tuple[Ints, NDArray[np.float64]]:
        """Lucene multiplies each term's IDF by its boost."""
        thousandths = np.maximum(np.rint(boosts * 1000), 1).astype(int).tolist()
        words = [f"{term}|{boost}" for term, boost in zip(terms.tolist(), thousandths, strict=True)]
        rows, scores = self._lucene.search(ragged.join(query, words, count), Similarity.IDF, top_n)
        return rows, scores / 1000

    def _history(self, author: Ints) -> tuple[Ints, NDArray[np.float64]]:
        """Rows of each author's posts, newest first, and how many posts each row stands for."""
        end = np.searchsorted(self._authors, author, side="right")[:, None]
        size = (end - np.searchsorted(self._authors, author)[:, None]) * (author != NOBODY)[:, None]
        stride = np.maximum((size - RECENT) / EARLIER, 1)
        slot = np.arange(RECENT + EARLIER)
        back = np.where(slot < RECENT, slot, RECENT + (slot - RECENT) * stride).astype(int)
        exists = back < size
        rows = np.where(exists, self._by_author[np.where(exists, end - 1 - back, 0)], -1)
        return rows, exists * np.where(slot < RECENT, 1, stride)


def concentration(stats: NDArray[np.void]) -> NDArray[np.float64]:
    """The share of a clue's uses at its main spot, discounted when few people have used it."""
    return (stats["spot_uses"][..., 0] / (stats["uses"] + X.get("k",1.0))) ** X.get("pw",1) * (stats["authors"]/(stats["authors"]+X.get("ka",1e-6)))


def _too_common(uses: NDArray[np.float32], posts: int) -> NDArray[np.bool_]:
    return uses > max(_TOO_COMMON * posts, 1000)


def _own_terms(author: Ints, clue: Ints) -> Ints:
    """A term for "this author used this clue", so that searching one author's posts needs no filter."""
    return (author + 1) << 32 | clue
