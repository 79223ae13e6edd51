"""The figures that `evaluate` reports."""

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from geosift.geolocation import metrics
from geosift.geolocation.evaluation.splitting import Split
from geosift.geolocation.evaluation.statistics import Estimate, by_author, paired_p_value
from geosift.geolocation.evaluation.trials import BASELINES, PAPERS_CHOICE, RankedTrial, Trials
from geosift.geolocation.metrics import Quality, quality
from geosift_indexing.columns import Floats
from geosift_indexing.sphere import NEAR_KM

type Rows = NDArray[np.intp]


class MethodResult(Quality):
    """A row of the paper's table. The p-values are against the best baseline."""

    method: str
    p_error: float | None = None
    p_accuracy: float | None = None
    p_recall: float | None = None


class GroupResult(BaseModel):
    """`ranked` beside its rivals on one kind of tweet."""

    group: str
    text_only: bool
    tweets: int
    every_tweet: Quality
    by_default: Quality
    at_vote_coverage: Quality
    vote: Quality
    commonest_cell: Quality | None


class Headline(BaseModel):
    """`ranked` on all test tweets. Vote means Top-3; gains are `ranked` minus the rival."""

    acc_1km: Estimate | None
    gain_over_best_baseline: Estimate | None
    gain_over_commonest_cell: Estimate | None
    mean_km_at_vote_coverage: Estimate | None
    mean_km_against_vote: Estimate | None
    coverage_multiple_at_vote_accuracy: Estimate | None
    calibration_error: float
    radius_holds: float
    radius_holds_by_default: float | None


class Evaluation(BaseModel):
    training_tweets: int
    validation_tweets: int
    test_tweets: int
    best_baseline: str
    methods: list[MethodResult]
    with_author: Headline
    text_only: Headline
    groups: list[GroupResult]


def summarise(split: Split, trials: Trials) -> Evaluation:
    best = max(BASELINES, key=lambda name: np.count_nonzero(trials.paper[name] <= NEAR_KM))
    errors = dict(trials.paper)
    for suffix, trial in (("", trials.with_author), (", text only", trials.text_only)):
        errors[f"ranked{suffix}"] = np.where(trial.by_default, trial.km, np.nan)
        errors[f"ranked{suffix}, every tweet"] = trial.km
        errors[f"ranked{suffix}, at vote's coverage"] = _at_coverage_of(
            errors[PAPERS_CHOICE], trial
        )
    errors["author's commonest cell"] = trials.commonest_cell
    return Evaluation(
        training_tweets=len(split.training),
        validation_tweets=len(split.validation),
        test_tweets=len(split.test),
        best_baseline=best,
        methods=[_method(name, km, errors[best]) for name, km in errors.items()],
        with_author=_headline(trials.with_author, trials, errors[best]),
        text_only=_headline(trials.text_only, trials, errors[best]),
        groups=_groups(trials),
    )


def _method(name: str, km: Floats, baseline: Floats) -> MethodResult:
    result = MethodResult(method=name, **quality(km).model_dump())
    if name not in BASELINES:
        right, baseline_right = (
            np.where(np.isnan(e), np.nan, e <= NEAR_KM) for e in (km, baseline)
        )
        result.p_error = paired_p_value(km, baseline)
        result.p_accuracy = paired_p_value(right, baseline_right)
        result.p_recall = paired_p_value(np.isnan(km) * 1.0, np.isnan(baseline) * 1.0)
    return result


def _headline(trial: RankedTrial, trials: Trials, baseline: Floats) -> Headline:
    vote, right, author = trials.paper[PAPERS_CHOICE], trial.km <= NEAR_KM, trials.author

    def gain(rival: Floats) -> Estimate | None:
        return by_author(lambda rows: right[rows].mean() - (rival[rows] <= NEAR_KM).mean(), author)

    def mean_km(rows: Rows) -> float:
        return _mean(_at_coverage_of(vote, trial, rows))

    def coverage_multiple(rows: Rows) -> float:
        answered = ~np.isnan(vote[rows])
        if not answered.any():
            return np.nan
        accuracy = (vote[rows][answered] <= NEAR_KM).mean()
        return float(
            metrics.coverage_at(accuracy, trial.km[rows], trial.confidence[rows]) / answered.mean()
        )

    inside = trial.km <= trial.radius_km
    return Headline(
        acc_1km=by_author(lambda rows: right[rows].mean(), author),
        gain_over_best_baseline=gain(baseline),
        gain_over_commonest_cell=gain(trials.commonest_cell),
        mean_km_at_vote_coverage=by_author(mean_km, author),
        mean_km_against_vote=by_author(lambda rows: mean_km(rows) - _mean(vote[rows]), author),
        coverage_multiple_at_vote_accuracy=by_author(coverage_multiple, author),
        calibration_error=metrics.calibration_error(trial.km, trial.confidence),
        radius_holds=inside.mean(),
        radius_holds_by_default=inside[trial.by_default].mean() if trial.by_default.any() else None,
    )


def _groups(trials: Trials) -> list[GroupResult]:
    members = {
        "all": np.ones(len(trials.author), bool),
        "known author": trials.is_known,
        "unknown author": ~trials.is_known,
        "without centroids": ~trials.on_centroid,
        "plain tweets": ~trials.is_automatic,
        "plain, unknown author": ~trials.is_automatic & ~trials.is_known,
        "check-ins and ads": trials.is_automatic,
    }
    vote = trials.paper[PAPERS_CHOICE]
    return [
        GroupResult(
            group=name,
            text_only=text_only,
            tweets=len(rows),
            every_tweet=quality(trial.km[rows]),
            by_default=quality(np.where(trial.by_default, trial.km, np.nan)[rows]),
            at_vote_coverage=quality(_at_coverage_of(vote, trial, rows)),
            vote=quality(vote[rows]),
            commonest_cell=None if text_only else quality(trials.commonest_cell[rows]),
        )
        for text_only, trial in ((False, trials.with_author), (True, trials.text_only))
        for name, member in members.items()
        if len(rows := np.flatnonzero(member))
    ]


def _at_coverage_of(rival: Floats, trial: RankedTrial, rows: Rows | slice = slice(None)) -> Floats:
    count = int(np.count_nonzero(~np.isnan(rival[rows])))
    return metrics.most_confident(trial.km[rows], trial.confidence[rows], count)


def _mean(km: Floats) -> float:
    return np.nan if np.isnan(km).all() else float(np.nanmean(km))
