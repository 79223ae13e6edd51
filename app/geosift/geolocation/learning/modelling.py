"""Writing all that a `Model` opens."""

import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from geosift.geolocation.authors import Authors
from geosift.geolocation.centroids import on_centroids
from geosift.geolocation.footprint import Footprint
from geosift.geolocation.geotagged import Geotagged
from geosift.geolocation.learning.archive import Archive
from geosift.geolocation.learning.past import Past
from geosift.geolocation.learning.training import train
from geosift.geolocation.model import AUTHORS, CENTROIDS, CREDIBILITY, FOOTPRINT, Model
from geosift.geolocation.paper.credibility import Credibility
from geosift.geolocation.queries import Queries, geotags
from geosift.progress import Steps
from geosift_indexing.backend import Backend, Older
from geosift_indexing.columns import Floats, Ints, Mask
from geosift_indexing.embedded.backend import Embedded
from geosift_indexing.points import TWEETS, index_cells, index_tweets
from geosift_indexing.posts import NOBODY, Posts

_HELD_OUT_SHARE = 1 / 9
_MAX_HELD_OUT = 5_000  # each is searched to Top-50 under five similarities
_JUDGED_AT_ONCE = 100_000  # tweets
_JUDGED_AGAIN_AT = 0.1  # the share of a point's tweets that are new


def build_model(
    backend: Backend,
    archive: Archive,
    validation: Sequence[Geotagged] = (),
    trained: Model | None = None,
    known: int = 0,
) -> Model:
    """Index the archive's tweets and learn from them.

    Credibility is measured on `validation`, or else on the newest tweets before they too are
    indexed. `trained` is a model of nearly the same tweets, whose training is taken over. So are
    its indexes, if it has the first `known` of these tweets and no others.
    """
    folder = backend.folder
    is_embedded = trained and type(trained.backend) is type(backend) is Embedded
    older = Older(trained.backend.folder, known) if trained and known and is_embedded else None
    with Steps(2) as steps, ThreadPoolExecutor(1) as beside:
        steps.start("indexing")
        time, lat, lon = map(archive.numbers, ("time", "lat", "lon"))
        authors, author, former = _authors(archive, time, trained)
        authors.save(folder / AUTHORS)
        posts = Posts(lat, lon, author, time, is_place=np.zeros(len(lat), bool))
        if not trained:  # first, since it keeps Java busy and has no need of `is_place`
            credibility = beside.submit(_credibility, folder, archive, authors, posts, validation)
        posts = replace(posts, is_place=_on_centroids(archive, posts, trained, known))
        np.save(folder / CENTROIDS, np.unique(np.column_stack([lat, lon])[posts.is_place], axis=0))
        Footprint.of(lat, lon).save(folder / FOOTPRINT)

        first = older.size if older else 0
        records = archive.records(np.arange(first, len(posts)))
        papers = [
            beside.submit(index_tweets, backend, posts, archive.terms(first), records, older),
            beside.submit(index_cells, backend, posts, archive.terms()),
        ]
        past = Past(archive, authors, posts, archive.numbers("style"), archive.uses())
        past.index(backend, older)
        for written in papers:
            written.result()

        steps.start("training")
        if trained:
            trained.hand_over(folder, former, past.far_places())
        else:
            train(folder, past, authors.count)
            credibility.result().save(folder / CREDIBILITY)
    return Model(backend)


def _authors(archive: Archive, time: Floats, trained: Model | None) -> tuple[Authors, Ints, Ints]:
    """The authors, each tweet's, and the number that each of them has in the trained model."""
    signed = archive.bylines()
    authors = Authors.of(
        [signed[row] for row in np.nan_to_num(time).argsort(kind="stable").tolist()]
    )
    author, former = authors.numbers(signed), np.full(authors.count + 1, NOBODY)
    if trained:
        former[author] = trained.authors.numbers(signed)
        former[NOBODY] = NOBODY
    return authors, author, former


def _on_centroids(archive: Archive, posts: Posts, trained: Model | None, known: int) -> Mask:
    """A point that has hardly grown stays what it was. The others are judged some at a time."""
    points = posts.lat + 1j * posts.lon
    distinct, point, sizes = np.unique(points, return_inverse=True, return_counts=True)
    is_judged = np.bincount(point[known:], minlength=len(sizes)) >= sizes * _JUDGED_AGAIN_AT
    before = [complex(*each) for each in trained.centroids] if trained else []
    is_place = np.isin(distinct, before)[point]
    part = ((np.cumsum(sizes * is_judged) // _JUDGED_AT_ONCE + 1) * is_judged)[point]
    for rows in (np.flatnonzero(part == each) for each in range(1, part.max() + 1)):
        texts = [tweet.text for tweet in archive.tweets(rows)]
        is_place[rows] = on_centroids(texts, posts.lat[rows], posts.lon[rows], posts.author[rows])
    return is_place


def _credibility(
    scratch_in: Path,
    archive: Archive,
    authors: Authors,
    posts: Posts,
    validation: Sequence[Geotagged],
) -> Credibility:
    if validation:
        queries, no_places = Queries.of(validation, authors), np.zeros(len(validation), bool)
        held_out = Posts(*geotags(validation), queries.author, queries.time, no_places)
        indexed, terms = len(posts), queries.analysed().tolist()
    else:
        indexed = len(posts) - min(int(len(posts) * _HELD_OUT_SHARE), _MAX_HELD_OUT)
        held_out, terms = posts[indexed:], list(archive.terms(indexed))
    with tempfile.TemporaryDirectory(dir=scratch_in) as folder:
        index_tweets(scratch := Embedded(Path(folder)), posts[:indexed], archive.terms(0, indexed))
        return Credibility.measure(scratch.documents(TWEETS), held_out, terms, authors.count)
