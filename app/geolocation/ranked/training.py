"""Teaching `ranked` on a region's own tweets.

Older folds fit the attention and the trees. The newest fold, which they have not seen, calibrates
the confidence and the radius and measures the region's accuracy. Then the trees learn from it too.
"""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.geolocation.queries import Queries
from app.geolocation.ranked import attention, outsiders
from app.geolocation.ranked.calibration import calibrated
from app.geolocation.ranked.far_places import FarPlaces
from app.geolocation.ranked.folds import Fold, newest_fold, older_folds
from app.geolocation.ranked.locator import Ranked
from app.geolocation.ranked.questions import Questions
from app.geolocation.ranked.ranker import (
    LEAST_KM,
    RADIUS_HOLDS,
    TREES,
    Ranker,
    answer_features,
    choose,
    log_odds,
)
from app.geolocation.ranked.rehearsals import Rehearsal, Stage, are_near
from app.geolocation.ranked.report import RankedReport
from app.geolocation.ranked.signals import Signals
from app.trees import Trees
from indexing.backend import Backend
from indexing.clue_index import ClueIndex
from indexing.posts import Posts
from indexing.sphere import NEAR_KM

MIN_TRAINING_TWEETS = 1_000
_ATTENTION_QUESTIONS = 12_000
_RADIUS_TREES = TREES | {
    "objective": "quantile",
    "alpha": RADIUS_HOLDS,
    "num_iterations": 40,
    "learning_rate": 0.25,
}


def train(
    backend: Backend, posts: Posts, queries: Queries, records: Sequence[str], author_count: int
) -> None:
    """Write all that `Ranked` opens. The posts are in time order."""
    # A geotagged tweet's own place is derived from its geotag, and would give it away.
    questions = replace(Questions.of(queries), box=np.full((len(posts), 4), np.nan))
    posts = replace(posts, terms=questions.terms)
    ClueIndex.build(backend, posts, questions.style, records)

    with tempfile.TemporaryDirectory(dir=backend.folder) as scratch:
        folds, stage = older_folds(Path(scratch), posts, questions), Stage(author_count)
        ranker = Ranker(
            _fit_attention(folds), FarPlaces.of(queries.texts.tolist(), posts.lat, posts.lon)
        )
        older = Rehearsal.joined([stage.rehearse(ranker, fold) for fold in folds])
        newest = stage.rehearse(ranker, newest_fold(Path(scratch), posts, questions))
        if len(posts) < MIN_TRAINING_TWEETS:
            report = _report(ranker, newest, trained=False)
        else:
            ranker = replace(ranker, nearness=_fit_nearness(older))
            ranker = calibrated(replace(ranker, radius=_fit_radius(ranker, older)), newest)
            report = _report(ranker, newest, trained=True)
            ranker = replace(ranker, nearness=_fit_nearness(Rehearsal.joined([older, newest])))
            outsider = outsiders.fit(Path(scratch), posts, questions, ranker, stage.credibility())
            ranker = replace(ranker, outsider=outsider)
    Ranked.save(backend.folder, ranker, stage.credibility(), report)


def _report(ranker: Ranker, unseen: Rehearsal, *, trained: bool) -> RankedReport:
    confidence = ranker.confidence(unseen)
    best = choose(confidence)
    return RankedReport.of(unseen.km[best], confidence[best], trained=trained)


def _fit_attention(folds: list[Fold]) -> attention.Coefficients:
    return attention.fit(
        [
            (attention.Design.of(evidence, Signals.of(evidence)), are_near(evidence.sites, truth))
            for fold in folds
            for evidence, truth in fold.sample(_ATTENTION_QUESTIONS // len(folds)).batches()
        ]
    )


def _fit_nearness(lessons: Rehearsal) -> Trees:
    real = lessons.exists
    weight = lessons.crowding[real.nonzero()[0]] ** -0.5
    return Trees.fit(
        lessons.table[real],
        TREES | {"objective": "binary"},
        label=lessons.km[real] <= NEAR_KM,
        init_score=log_odds(lessons.weight[real]),
        weight=weight / weight.mean(),
    )


def _fit_radius(ranker: Ranker, lessons: Rehearsal) -> Trees:
    confidence = ranker.confidence(lessons)
    answers = answer_features(lessons, confidence)
    truth = np.log(lessons.km[choose(confidence)] + LEAST_KM)
    return Trees.fit(answers, _RADIUS_TREES, label=truth, init_score=answers[:, 1])
