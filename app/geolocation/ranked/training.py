"""Teaching `ranked` on a region's own tweets.

Older folds fit the attention and the trees. The newest fold, which they have not seen, calibrates
the confidence and the radius, and measures the region's accuracy.
"""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from app.geolocation.credibility import credibility
from app.geolocation.metrics import Floats
from app.geolocation.queries import Queries
from app.geolocation.ranked import attention, calibration
from app.geolocation.ranked.folds import Fold, newest_fold, older_folds
from app.geolocation.ranked.locator import Ranked
from app.geolocation.ranked.questions import Questions
from app.geolocation.ranked.ranker import (
    LEAST_KM,
    RADIUS_HOLDS,
    Ranker,
    Shortlist,
    choose,
    log_odds,
    radius_inputs,
)
from app.geolocation.ranked.report import RankedReport
from app.geolocation.ranked.signals import Signals
from app.geolocation.ranked.trees import Trees
from indexing.clue_index import ClueIndex
from indexing.posts import Posts
from indexing.sphere import NEAR_KM, squared_km

MIN_TRAINING_TWEETS = 1_000
_ATTENTION_QUESTIONS = 12_000
_CREDIBILITY_HITS = 9


def train(
    folder: Path, posts: Posts, queries: Queries, records: Sequence[str], author_count: int
) -> None:
    """Write all that `Ranked` opens. The posts are in time order."""
    # A geotagged tweet's own place is derived from its geotag, and would give it away.
    questions = replace(Questions.of(queries), box=np.full((len(posts), 4), np.nan))
    posts = replace(posts, terms=questions.terms)
    ClueIndex.build(folder, posts, questions.style, records)
    is_enough = len(posts) >= MIN_TRAINING_TWEETS
    ledger, ranker = _Ledger(author_count), Ranker()
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        if is_enough:
            ranker = _fit(older_folds(Path(scratch), posts, questions), ledger)
        shortlist, km = _rehearse(ranker, newest_fold(Path(scratch), posts, questions), ledger)
    if is_enough:
        ranker = calibration.calibrated(ranker, shortlist, km)
    confidence = ranker.confidence(shortlist)
    best = choose(confidence)
    report = RankedReport.of(km[best], confidence[best], trained=is_enough)
    Ranked.save(folder, ranker, ledger.credibility(), report)


@dataclass
class _Ledger:
    """The hits of the rehearsals so far, from which credibility is known without looking ahead."""

    author_count: int

    def __post_init__(self) -> None:
        self._authors, self._near = [np.zeros(0, int)], [np.zeros(0, bool)]

    def record(self, hits: NDArray[np.void], truth: Floats) -> None:
        top = hits[:, :_CREDIBILITY_HITS]
        self._authors.append(top["author"][top["exists"]])
        self._near.append((_km(top["xyz"], truth) <= NEAR_KM)[top["exists"]])

    def credibility(self) -> Floats:
        return credibility(
            np.concatenate(self._authors), np.concatenate(self._near), self.author_count
        )


def _fit(folds: list[Fold], ledger: _Ledger) -> Ranker:
    designs = [
        (
            attention.Design.of(evidence, Signals.of(evidence)),
            (_km(evidence.sites["xyz"], truth) <= NEAR_KM) & evidence.sites["exists"],
        )
        for fold in folds
        for evidence, truth in fold.sample(_ATTENTION_QUESTIONS // len(folds)).batches()
    ]
    ranker = Ranker(attention.fit(designs))
    del designs

    shortlists, errors = zip(*(_rehearse(ranker, fold, ledger) for fold in folds), strict=True)
    shortlist, km = Shortlist.joined(shortlists), np.concatenate(errors)
    real = shortlist.exists
    start = log_odds(shortlist.weight[real])
    nearness = Trees.fit(shortlist.table[real], km[real] <= NEAR_KM, start, objective="binary")
    ranker = replace(ranker, nearness=nearness)

    confidence = ranker.confidence(shortlist)
    table, first = radius_inputs(shortlist, confidence)
    truth = np.log(km[choose(confidence)] + LEAST_KM)
    settings = {
        "objective": "quantile",
        "alpha": RADIUS_HOLDS,
        "num_iterations": 40,
        "learning_rate": 0.2,
    }
    return replace(ranker, radius=Trees.fit(table, truth, first, **settings))


def _rehearse(ranker: Ranker, fold: Fold, ledger: _Ledger) -> tuple[Shortlist, Floats]:
    """The fold's candidates, and the error of each."""
    known, shortlists = ledger.credibility(), []
    for evidence, truth in fold.batches():
        shortlists.append(ranker.propose(evidence, known)[0])
        ledger.record(evidence.matches.hits, truth)
    shortlist = Shortlist.joined(shortlists)
    return shortlist, _km(shortlist.xyz, fold.truth)


def _km(points: Floats, truth: Floats) -> Floats:
    return np.sqrt(squared_km(truth[:, None], points)[:, 0], dtype=float)
