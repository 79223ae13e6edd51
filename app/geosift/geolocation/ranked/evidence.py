"""The past posts that might show where a tweet was sent from, and what is known of each."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from geosift.geolocation.ranked.questions import Questions
from geosift_indexing import boxes
from geosift_indexing.clue_index import ClueIndex, Matches
from geosift_indexing.columns import Floats, Ints, Mask, Singles
from geosift_indexing.histories import History
from geosift_indexing.posts import NOBODY
from geosift_indexing.sphere import from_xyz

type Named = dict[str, NDArray[Any]]
type Sites = NDArray[np.void]  # (tweets, sites), with the columns of `geosift_indexing.sites`

_BOX_MARGIN_KM = 0.2


@dataclass(frozen=True)
class Lookups:
    """What the region's indexes say about each tweet."""

    index: ClueIndex
    questions: Questions
    matches: Matches
    history: History  # the author's or, if none is named, the likeliest author's
    likeliness: Singles  # of that guess; 0 if an author is named

    @property
    def knows_author(self) -> Mask:
        return self.questions.names_author & self.history.sites["exists"][:, 0]

    def are_own(self, sites: Sites) -> Mask:
        """Which sites are posts by the tweet's own author."""
        return (sites["author"] == self.questions.author[:, None]) & self.knows_author[:, None]


class CandidateSource(ABC):
    """One way to find sites, near which the candidates then lie. `sources` lists them all."""

    name: ClassVar[str]
    rough: ClassVar[dict[str, float]]  # the attention's coefficients before any training

    @abstractmethod
    def sites(self, found: Lookups) -> Sites:
        """The same number for each tweet, with padding where it has fewer."""

    @abstractmethod
    def signals(self, found: Lookups, of_tweet: Named) -> Named:
        """Signs that each of its sites lies near the truth. All must be finite."""

    def ballots(self, own: Named, found: Lookups, credibility: Floats) -> Named:
        """Values of its sites, given their signals. Those near a candidate add up to a feature."""
        return {}


@dataclass(frozen=True)
class Evidence(Lookups):
    sites: Sites  # every source's side by side
    spans: dict[CandidateSource, slice]  # where each source's are


def gather(
    index: ClueIndex,
    questions: Questions,
    sources: Sequence[CandidateSource],
    *,
    records: bool = False,
) -> Evidence:
    matches = index.match(questions.terms.tolist(), questions.venue.tolist(), records=records)
    guess, likeliness = _likeliest_author(matches)
    history = index.history(
        np.where(questions.names_author, questions.author, guess), questions.time
    )
    found = Lookups(index, questions, matches, history, likeliness * ~questions.names_author)

    parts = [source.sites(found) for source in sources]
    edges = np.cumsum([0, *(part.shape[1] for part in parts)]).tolist()
    spans = list(itertools.starmap(slice, itertools.pairwise(edges)))
    sites = np.empty((len(questions), edges[-1]), matches.hits.dtype)
    for span, part in zip(spans, parts, strict=True):
        _as_bytes(sites)[:, span] = _as_bytes(part.astype(sites.dtype, copy=False))
    _narrow_to_boxes(sites, questions.box)
    return Evidence(**vars(found), sites=sites, spans=dict(zip(sources, spans, strict=True)))


def log_rank(count: int) -> Singles:
    return np.log(np.arange(1, count + 1, dtype="f4"))


def shares(values: Singles) -> Singles:
    return values / (values.sum(axis=1, keepdims=True) + 1e-9)


def _as_bytes(sites: NDArray[np.void]) -> NDArray[np.void]:
    """numpy copies records field by field, and plain bytes ten times faster."""
    return sites.view(f"V{sites.itemsize}")


def _likeliest_author(matches: Matches) -> tuple[Ints, Singles]:
    """Who wrote most of the best hits, and their share of them."""
    author = np.ascontiguousarray(matches.hits["author"])
    vote = matches.hit_scores**3 * (author != NOBODY)
    support = np.einsum("qij,qj->qi", author[:, :, None] == author[:, None, :], vote)
    best = np.arange(len(author)), support.argmax(axis=1)
    return author[best].astype(int), support[best] / (vote.sum(axis=1) + 1e-9)


def _narrow_to_boxes(sites: NDArray[np.void], box: Floats) -> None:
    rows = np.flatnonzero(~np.isnan(box[:, 0]))
    if rows.size:
        lat, lon = from_xyz(sites["xyz"][rows])
        sites["exists"][rows] &= boxes.holds(box[rows, None], lat, lon, _BOX_MARGIN_KM)
