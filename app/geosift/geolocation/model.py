"""Everything that is learnt from a set of geotagged tweets."""

import copy
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

import numpy as np

from geosift.errors import InvalidInputError
from geosift.geolocation.answers import Answers, Reason
from geosift.geolocation.authors import Authors, Byline, bylines
from geosift.geolocation.centroids import on_centroids
from geosift.geolocation.footprint import Footprint
from geosift.geolocation.geotagged import Geotagged
from geosift.geolocation.method import Method
from geosift.geolocation.options import LocateOptions, SearchOptions
from geosift.geolocation.paper import baseline, vote
from geosift.geolocation.paper.credibility import Credibility
from geosift.geolocation.queries import Queries, geotags
from geosift.geolocation.ranked.locator import Ranked
from geosift.geolocation.ranked.past import Past
from geosift.geolocation.ranked.training import train
from geosift.geolocation.searching import describe_hits
from geosift.progress import Steps
from geosift_indexing.analysis import analyse
from geosift_indexing.backend import Backend
from geosift_indexing.embedded.backend import Embedded
from geosift_indexing.points import CELLS, TWEETS, index_cells, index_tweets
from geosift_indexing.posts import NOBODY, Posts

MIN_TWEETS = 10
_HELD_OUT_SHARE = 1 / 9
_MAX_HELD_OUT = 5_000  # each is searched to Top-50 under five similarities


class Model:
    """Opens all its files at once, so that it outlives the deletion of its folder."""

    def __init__(self, backend: Backend) -> None:
        folder, self.check = backend.folder, backend.check
        self.authors = Authors.load(folder / "authors")
        self.footprint = Footprint.load(folder / "footprint.npy")
        self.centroids = frozenset(map(tuple, np.load(folder / "centroids.npy").tolist()))
        self.ranked = Ranked(backend)
        self._tweets, self._cells = backend.documents(TWEETS), backend.documents(CELLS)
        self._credibility: Credibility | None = Credibility.load(
            folder / "credibility", self.authors.count
        )

    @classmethod
    def build(
        cls,
        backend: Backend,
        tweets: Sequence[Geotagged],
        validation: Sequence[Geotagged] = (),
        trained: Model | None = None,
    ) -> Self:
        """Index tweets that are in time order, and learn from them.

        Credibility is measured on `validation`, or else on the newest tweets before they too are
        indexed. `trained` is a model of nearly the same tweets, whose training is taken over.
        """
        folder = backend.folder
        with Steps(3) as steps, ThreadPoolExecutor(1) as beside:
            steps.start("analysing")
            authors = Authors.of(bylines(tweets))
            authors.save(folder / "authors")
            queries, posts = _columns(tweets, authors)
            Footprint.of(posts.lat, posts.lon).save(folder / "footprint.npy")
            centroids = np.column_stack([posts.lat, posts.lon])[posts.is_place]
            np.save(folder / "centroids.npy", np.unique(centroids, axis=0))

            steps.start("indexing")
            papers = [
                beside.submit(index_tweets, backend, posts, map(Geotagged.as_hit, tweets)),
                beside.submit(index_cells, backend, posts),
            ]
            if not trained:
                credibility = beside.submit(_credibility, backend, posts, validation, authors)
            past = Past.of(posts, queries)
            past.index(backend, map(Geotagged.as_hit, reversed(tweets)))
            for written in papers:
                written.result()

            steps.start("training")
            if trained:
                trained._hand_over(folder, past, authors, bylines(tweets))
            else:
                train(folder, past, authors.count)
                credibility.result().save(folder / "credibility")
        return cls(backend)

    def _hand_over(self, folder: Path, past: Past, authors: Authors, signed: list[Byline]) -> None:
        """Save the training for another model, which numbers the posts' authors its own way."""
        assert self._credibility
        former = np.full(authors.count + 1, NOBODY)
        former[past.posts.author] = self.authors.numbers(signed)
        former[NOBODY] = NOBODY
        self.ranked.save_renumbered(folder, former, past.far_places())
        self._credibility.renumbered(former).save(folder / "credibility")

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
        terms = np.array(analyse(queries.texts.tolist()), object)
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


def _columns(tweets: Sequence[Geotagged], authors: Authors) -> tuple[Queries, Posts]:
    queries = Queries.of(tweets, authors)
    texts, (lat, lon) = queries.texts.tolist(), geotags(tweets)
    with ThreadPoolExecutor(1) as beside:
        terms = beside.submit(analyse, texts)
        is_place = on_centroids(texts, lat, lon, queries.author)
    posts = Posts(
        np.array(terms.result(), object), lat, lon, queries.author, queries.time, is_place
    )
    return queries, posts


def _credibility(
    backend: Backend, posts: Posts, validation: Sequence[Geotagged], authors: Authors
) -> Credibility:
    if validation:
        _, held_out = _columns(validation, authors)
        return Credibility.measure(backend.documents(TWEETS), held_out, authors.count)
    older = len(posts) - min(int(len(posts) * _HELD_OUT_SHARE), _MAX_HELD_OUT)
    with tempfile.TemporaryDirectory(dir=backend.folder) as folder:
        index_tweets(scratch := Embedded(Path(folder)), posts[:older])
        return Credibility.measure(scratch.documents(TWEETS), posts[older:], authors.count)
