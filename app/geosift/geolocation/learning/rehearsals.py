"""What a ranker made of a fold, beside the truth."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from geosift.geolocation.learning.folds import Fold
from geosift.geolocation.paper.credibility import credibility
from geosift.geolocation.ranked.ranker import Ranker, Shortlist
from geosift_indexing.columns import Floats, Mask
from geosift_indexing.sphere import NEAR_KM, squared_km

_CREDIBILITY_HITS = 9


@dataclass(frozen=True)
class Rehearsal(Shortlist):
    km: Floats  # each candidate's error
    crowding: Floats  # see Fold


class Stage:
    """Rehearses folds from oldest to newest, so that credibility never comes from the future."""

    def __init__(self, author_count: int) -> None:
        self._author_count = author_count
        self._authors, self._near = [np.zeros(0, int)], [np.zeros(0, bool)]

    def rehearse(self, ranker: Ranker, fold: Fold) -> Rehearsal:
        known, shortlists = self.credibility(), []
        for evidence, truth in fold.batches():
            shortlists.append(ranker.propose(evidence, known)[0])
            hits = evidence.matches.hits[:, :_CREDIBILITY_HITS]
            self._authors.append(hits["author"][hits["exists"]])
            self._near.append(are_near(hits, truth)[hits["exists"]])
        shortlist = Shortlist.joined(shortlists)
        km = np.sqrt(squared_km(fold.truth[:, None], shortlist.xyz)[:, 0], dtype=float)
        return Rehearsal(**vars(shortlist), km=km, crowding=fold.crowding)

    def credibility(self) -> Floats:
        authors, near = np.concatenate(self._authors), np.concatenate(self._near)
        return credibility(authors, near, self._author_count)


def are_near(sites: NDArray[np.void], truth: Floats) -> Mask:
    return sites["exists"] & (squared_km(truth[:, None], sites["xyz"])[:, 0] <= NEAR_KM**2)
