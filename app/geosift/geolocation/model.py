"""Everything that is learnt from a set of geotagged tweets."""

import copy
from pathlib import Path
from typing import Any, Self

import numpy as np

from geosift.errors import InvalidInputError
from geosift.geolocation.answers import Answers, Reason
from geosift.geolocation.authors import Authors
from geosift.geolocation.footprint import Footprint
from geosift.geolocation.method import Method
from geosift.geolocation.options import LocateOptions, SearchOptions
from geosift.geolocation.paper import baseline, vote
from geosift.geolocation.paper.credibility import Credibility
from geosift.geolocation.queries import Queries
from geosift.geolocation.ranked.far_places import FarPlaces
from geosift.geolocation.ranked.locator import Ranked
from geosift.geolocation.searching import describe_hits
from geosift_indexing.analysis import analyse
from geosift_indexing.backend import Backend
from geosift_indexing.columns import Ints
from geosift_indexing.points import CELLS, TWEETS

MIN_TWEETS = 10
AUTHORS, CREDIBILITY = "authors", "credibility"
CENTROIDS, FOOTPRINT = "centroids.npy", "footprint.npy"


class Model:
    """Opens all its files at once, so that it outlives the deletion of its folder."""

    def __init__(self, backend: Backend) -> None:
        self.backend, folder, self.check = backend, backend.folder, backend.check
        self.authors = Authors.load(folder / AUTHORS)
        self.footprint = Footprint.load(folder / FOOTPRINT)
        self.centroids = frozenset(map(tuple, np.load(folder / CENTROIDS).tolist()))
        self.ranked = Ranked(backend)
        self._tweets, self._cells = backend.documents(TWEETS), backend.documents(CELLS)
        self._credibility: Credibility | None = Credibility.load(
            folder / CREDIBILITY, self.authors.count
        )

    def hand_over(self, folder: Path, former: Ints, far_places: FarPlaces) -> None:
        """Save the training for a grown model. `former` has each of its authors' numbers here."""
        assert self._credibility
        self.ranked.save_renumbered(folder, former, far_places)
        self._credibility.renumbered(former).save(folder / CREDIBILITY)

    def unweighted(self) -> Self:
        """The same, but every hit's vote counts alike."""
        plain = copy.copy(self)
        plain._credibility = None
        return plain

    def answer(self, queries: Queries, options: LocateOptions) -> Answers:
        answers = self._by_method(queries, options)
        is_outside = self.footprint.excludes(queries.box)
        answers.reason[is_outside] = np.array(Reason.OUTSIDE_REGION, object)
        return answers

    def search(self, text: str, options: SearchOptions) -> list[dict[str, Any]]:
        of_tweets = options.index == "tweets"
        index, default = (
            (self._tweets, vote.SIMILARITY) if of_tweets else (self._cells, baseline.SIMILARITY)
        )
        similarity = options.similarity or default
        hits = index.search(analyse([text]), similarity, options.top_n, records=of_tweets)
        return describe_hits(hits)[0]

    def _by_method(self, queries: Queries, options: LocateOptions) -> Answers:
        if options.chosen_method is Method.RANKED:
            return self.ranked.locate(queries, options.least_confidence, explain=options.explain)
        terms = queries.analysed()
        if options.chosen_method is Method.BASELINE:
            similarity = options.similarity or baseline.SIMILARITY
            return baseline.locate(self._cells, terms, similarity, explain=options.explain)
        similarity, top_n = options.similarity or vote.SIMILARITY, options.top_n or vote.TOP_N
        return vote.locate(
            self._tweets,
            self._credibility,
            terms,
            similarity,
            top_n,
            min_share=options.min_share,
            explain=options.explain,
        )


def require_enough(geotagged: int, given: int) -> None:
    if geotagged < MIN_TWEETS:
        raise InvalidInputError(
            f"a region needs at least {MIN_TWEETS} distinct tweets with an exact geotag (lat and "
            f"lon), and thousands to do well; found {geotagged:,} among {given:,}. A place's box, "
            "(0, 0) and the location of a retweeted tweet do not count"
        )
