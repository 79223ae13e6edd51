"""How often an author's tweets, when retrieved, lie near the tweet that retrieved them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from geosift.geolocation.method import MAX_TOP_N
from geosift_indexing.backend import Documents
from geosift_indexing.columns import Floats, Ints, Mask
from geosift_indexing.posts import NOBODY, Posts
from geosift_indexing.similarities import Similarity
from geosift_indexing.sphere import NEAR_KM, distance_km


def credibility(author: NDArray[np.integer], near: Mask, author_count: int) -> Floats:
    """Equation 3: for each author, the share of their retrieved tweets that lay within 1 km.

    One who was never retrieved gets the share over all authors. So does NOBODY, the last entry.
    """
    pooled = near.mean() if near.size else 1.0
    known = author != NOBODY
    retrieved = np.bincount(author[known], minlength=author_count + 1)
    close = np.bincount(author[known], near[known], minlength=author_count + 1)
    return np.where(retrieved > 0, close / np.maximum(retrieved, 1), pooled)


@dataclass(frozen=True)
class Credibility:
    """The Top-50 of every validation tweet under each similarity; any N is a prefix of that."""

    rankings: dict[Similarity, NDArray[np.void]]
    author_count: int
    _weights: dict[tuple[Similarity, int], Floats] = field(default_factory=dict)

    @classmethod
    def measure(
        cls, tweets: Documents, validation: Posts, terms: list[str], author_count: int
    ) -> Self:
        """`tweets` must not hold the validation tweets."""
        rankings = {kind: _rankings(tweets, validation, terms, kind) for kind in Similarity}
        return cls(rankings, author_count)

    @classmethod
    def load(cls, folder: Path, author_count: int) -> Self:
        rankings = {kind: np.load(folder / f"{kind}.npy", mmap_mode="r") for kind in Similarity}
        return cls(rankings, author_count)

    def save(self, folder: Path) -> None:
        folder.mkdir()
        for kind, ranking in self.rankings.items():
            np.save(folder / f"{kind}.npy", ranking)

    def renumbered(self, former: Ints) -> Self:
        """`former` has each author's number here, at their new one. Its last entry is NOBODY."""
        new = np.full(self.author_count + 1, NOBODY)
        new[former] = np.arange(len(former))
        new[NOBODY] = NOBODY
        rankings = {kind: np.array(ranking) for kind, ranking in self.rankings.items()}
        for ranking in rankings.values():
            ranking["author"] = new[ranking["author"]]
        return type(self)(rankings, len(former) - 1)

    def weights(self, similarity: Similarity, top_n: int) -> Floats:
        """Each author's credibility, indexed by author number."""
        if (similarity, top_n) not in self._weights:
            top = self.rankings[similarity][:, :top_n]
            top = top[top["found"]]
            self._weights[similarity, top_n] = credibility(
                top["author"], top["near"], self.author_count
            )
        return self._weights[similarity, top_n]


def _rankings(
    tweets: Documents, validation: Posts, terms: list[str], similarity: Similarity
) -> NDArray[np.void]:
    hits = tweets.search(terms, similarity, MAX_TOP_N)
    km = distance_km(
        hits.points["lat"], hits.points["lon"], validation.lat[:, None], validation.lon[:, None]
    )
    ranking = np.empty(km.shape, [("found", "?"), ("author", "i4"), ("near", "?")])
    ranking["found"], ranking["author"] = hits.found, hits.points["author"]
    ranking["near"] = km <= NEAR_KM
    return ranking
