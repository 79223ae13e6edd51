"""The past posts that might show where a tweet was sent from, and what is known of each."""

import itertools
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from app.geolocation.ranked.questions import Questions
from indexing import boxes
from indexing.clue_index import HITS, HUBS, SPOT_CLUES, ClueIndex, Matches
from indexing.clues import SPOTS
from indexing.columns import Floats, Ints, Mask, Singles
from indexing.histories import LATEST, SAMPLED, History
from indexing.posts import NOBODY
from indexing.sites import nowhere
from indexing.sphere import from_xyz, to_xyz

_BOX_MARGIN_KM = 0.2


class Source(StrEnum):
    HIT = "similar_tweets"
    HISTORY = "author_history"
    SPOT = "word_spots"  # where the tweet's most telling words gather
    HUB = "busy_spots"  # the last resort, and the centre of the place box


_EDGES = np.cumsum([0, HITS, LATEST + SAMPLED, SPOT_CLUES * SPOTS, HUBS + 1]).tolist()
SPANS = dict(zip(Source, itertools.starmap(slice, itertools.pairwise(_EDGES)), strict=True))


@dataclass(frozen=True)
class Evidence:
    questions: Questions
    matches: Matches
    history: History  # the author's or, if none is named, the likeliest author's
    likeliness: Singles  # of that guess; 0 if an author is named
    sites: NDArray[np.void]  # every source's side by side, as SPANS says

    @property
    def knows_author(self) -> Mask:
        return self.questions.names_author & self.history.sites["exists"][:, 0]


def gather(index: ClueIndex, questions: Questions, *, records: bool = False) -> Evidence:
    count = len(questions)
    matches = index.match(questions.terms.tolist(), questions.venue.tolist(), records=records)
    guess, likeliness = _likeliest_author(matches)
    author = np.where(questions.names_author, questions.author, guess)
    history = index.history(author, questions.time)
    sites = np.empty((count, _EDGES[-1]), matches.hits.dtype)
    parts = (matches.hits, history.sites, matches.spots.reshape(count, -1))
    for span, part in zip(SPANS.values(), (*parts, np.append(index.hubs, nowhere())), strict=True):
        _as_bytes(sites)[:, span] = _as_bytes(part.astype(sites.dtype, copy=False))
    _narrow_to_boxes(sites, questions.box)
    return Evidence(questions, matches, history, likeliness * ~questions.names_author, sites)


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
        sites["xyz"][rows, -1] = to_xyz(*boxes.centre(box[rows]))
        sites["exists"][rows, -1] = sites["is_place"][rows, -1] = True
