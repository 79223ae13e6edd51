"""Teaching `ranked` on a region's own tweets.

Older folds fit the attention and the trees. The newest fold, which they have not seen, calibrates
the confidence and the radius and measures the region's accuracy. Then the trees learn from it too.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from geosift.geolocation.learning import outsiders
from geosift.geolocation.learning.calibration import calibrated
from geosift.geolocation.learning.folds import Fold, newest_fold, older_folds
from geosift.geolocation.learning.past import Past
from geosift.geolocation.learning.rehearsals import Rehearsal, Stage, are_near
from geosift.geolocation.ranked import attention
from geosift.geolocation.ranked.locator import Ranked
from geosift.geolocation.ranked.ranker import (
    LEAST_KM,
    RADIUS_HOLDS,
    TREES,
    Ranker,
    answer_features,
    choose,
    log_odds,
)
from geosift.geolocation.ranked.report import RankedReport
from geosift.geolocation.ranked.signals import Signals
from geosift.trees import Trees
from geosift_indexing.sphere import NEAR_KM

MIN_TRAINING_TWEETS = 1_000
_ATTENTION_QUESTIONS = 12_000
_RADIUS_TREES = TREES | {
    "objective": "quantile",
    "alpha": RADIUS_HOLDS,
    "num_iterations": 40,
    "learning_rate": 0.25,
}


def train(folder: Path, past: Past, author_count: int) -> None:
    """Write all that `Ranked` opens besides the index."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        folds, stage = older_folds(Path(scratch), past), Stage(author_count)
        ranker = Ranker(_fit_attention(folds), past.far_places())
        ranker = replace(ranker, features=_every_feature(ranker, folds[0], stage))
        older = Rehearsal.joined([stage.rehearse(ranker, fold) for fold in folds])
        newest = stage.rehearse(ranker, newest_fold(Path(scratch), past))
        if len(past.posts) < MIN_TRAINING_TWEETS:
            report = _report(ranker, newest, trained=False)
        else:
            ranker = replace(ranker, nearness=_fit_nearness(older))
            ranker = calibrated(replace(ranker, radius=_fit_radius(ranker, older)), newest)
            report = _report(ranker, newest, trained=True)
            ranker = replace(ranker, nearness=_fit_nearness(Rehearsal.joined([older, newest])))
            outsider = outsiders.fit(Path(scratch), past, ranker, stage.credibility())
            ranker = replace(ranker, outsider=outsider)
    Ranked.save(folder, ranker, stage.credibility(), report)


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


def _every_feature(ranker: Ranker, fold: Fold, stage: Stage) -> tuple[str, ...]:
    evidence, _ = next(fold.sample(1).batches())
    _, candidates = replace(ranker, features=()).propose(evidence, stage.credibility())
    return tuple(candidates.features)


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
