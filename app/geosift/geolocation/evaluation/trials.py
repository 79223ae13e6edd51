"""Running every method on the test tweets."""

import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from geosift.geolocation.authors import Authors, bylines
from geosift.geolocation.centroids import on_centroids
from geosift.geolocation.evaluation.splitting import Split
from geosift.geolocation.geotagged import Geotagged
from geosift.geolocation.learning.archive import Archive
from geosift.geolocation.learning.modelling import build_model
from geosift.geolocation.locating import CHUNK
from geosift.geolocation.method import Method
from geosift.geolocation.model import Model
from geosift.geolocation.options import LocateOptions
from geosift.geolocation.queries import Queries, geotags
from geosift.geolocation.ranked.wording import AUTOMATIC_STYLES, style_of
from geosift.progress import counting
from geosift.settings import Settings
from geosift_indexing import grid, jvm
from geosift_indexing.columns import Floats, Ints, Mask
from geosift_indexing.embedded.backend import Embedded
from geosift_indexing.posts import NOBODY
from geosift_indexing.similarities import Similarity
from geosift_indexing.sphere import distance_km

BASELINES = {
    f"baseline {kind}": LocateOptions(method=Method.BASELINE, similarity=kind)
    for kind in Similarity
}
VOTES = {f"vote top-{n}": LocateOptions(method=Method.VOTE, top_n=n) for n in (3, 5, 7, 9)}
PAPERS_CHOICE = "vote top-3"
# Tried with and without credibility. It matters most where no cell has a majority.
WEIGHED = {
    PAPERS_CHOICE: VOTES[PAPERS_CHOICE],
    **{f"vote top-{n}, any share": LocateOptions(top_n=n, min_share=0) for n in (3, 9)},
}


@dataclass(frozen=True)
class RankedTrial:
    """`ranked` made to answer every tweet, and which of those answers it gives by default."""

    km: Floats
    confidence: Floats
    radius_km: Floats
    by_default: Mask


@dataclass(frozen=True)
class Trials:
    """A value for each test tweet. Errors are in km, and NaN where a method abstained."""

    paper: dict[str, Floats]
    with_author: RankedTrial
    text_only: RankedTrial
    commonest_cell: Floats
    author: Ints
    is_known: Mask
    is_automatic: Mask
    on_centroid: Mask


def run_trials(split: Split, settings: Settings) -> Trials:
    jvm.limit_heap(settings.jvm_heap_mb)
    with tempfile.TemporaryDirectory(prefix="geosift-") as scratch:
        archive = Archive.write(Path(scratch), list(map(Geotagged.as_line, split.training)))
        model = build_model(Embedded(Path(scratch)), archive, split.validation)
    test = split.test
    anonymous = [tweet._replace(user=None, user_id=None) for tweet in test]
    methods = {name: (model, options) for name, options in (BASELINES | VOTES).items()}
    for name, options in WEIGHED.items():
        methods |= {name: (model, options), f"{name}, unweighted": (model.unweighted(), options)}
    everyone = split.training + test
    author = Authors.of(bylines(everyone)).numbers(bylines(everyone))
    on_centroid = on_centroids([tweet.text for tweet in everyone], *geotags(everyone), author)
    author = author[-len(test) :]
    known_as = model.authors.numbers(bylines(test))
    return Trials(
        paper={
            name: _measure(which, test, options)[0]
            for name, (which, options) in counting(methods.items(), "testing", "methods")
        },
        with_author=_ranked(model, test),
        text_only=_ranked(model, anonymous),
        commonest_cell=distance_km(*_commonest_cells(split, model, known_as), *geotags(test)),
        author=np.where(author == NOBODY, -1 - np.arange(len(test)), author),
        is_known=known_as != NOBODY,
        is_automatic=np.array([style_of(tweet.text) in AUTOMATIC_STYLES for tweet in test]),
        on_centroid=on_centroid[-len(test) :],
    )


def _ranked(model: Model, tweets: list[Geotagged]) -> RankedTrial:
    by_default = ~np.isnan(_measure(model, tweets, LocateOptions())[0])
    km, confidence, radius_km = _measure(model, tweets, LocateOptions(min_confidence=0))
    return RankedTrial(km, confidence, radius_km, by_default)


def _measure(model: Model, tweets: list[Geotagged], options: LocateOptions) -> Floats:
    """Rows of error, confidence and radius."""
    parts = []
    for start in range(0, len(tweets), CHUNK):
        chunk = tweets[start : start + CHUNK]
        answers = model.answer(Queries.of(chunk, model.authors), options)
        km = np.where(
            answers.answered, distance_km(answers.lat, answers.lon, *geotags(chunk)), np.nan
        )
        parts.append(
            [km, *(each for each in (answers.confidence, answers.radius_km) if each is not None)]
        )
    return np.concatenate(parts, axis=1)


def _commonest_cells(split: Split, model: Model, authors: Ints) -> tuple[Floats, Floats]:
    """The rival that reads no text: the author's commonest cell, or else the region's."""
    cells = grid.cell_of(*geotags(split.training)).tolist()
    visits: dict[int, Counter[int]] = defaultdict(Counter)
    posters = model.authors.numbers(bylines(split.training)).tolist()
    for author, cell in zip(posters, cells, strict=True):
        visits[author][cell] += 1
    visits[NOBODY] = Counter(cells)
    commonest = {author: counts.most_common(1)[0][0] for author, counts in visits.items()}
    return grid.centre_of([commonest[author] for author in authors.tolist()])
