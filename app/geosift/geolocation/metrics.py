"""Measures of location quality. `km` is each tweet's error, NaN where there was no answer."""

import numpy as np
from pydantic import BaseModel, Field

from geosift_indexing.columns import Floats
from geosift_indexing.sphere import NEAR_KM

_BINS = 10


class Quality(BaseModel):
    """Errors and accuracy are over the answered tweets, and null if there are none."""

    recall: float = Field(description="The share of tweets answered, also called coverage.")
    acc_1km: float | None = None
    mean_km: float | None = None
    median_km: float | None = None


def quality(km: Floats) -> Quality:
    answered = km[~np.isnan(km)]
    if not answered.size:
        return Quality(recall=0)
    return Quality(
        recall=answered.size / km.size,
        acc_1km=(answered <= NEAR_KM).mean(),
        mean_km=answered.mean(),
        median_km=np.median(answered),
    )


def most_confident(km: Floats, confidence: Floats, count: int) -> Floats:
    """The errors, with all but the `count` most confident answers withdrawn."""
    kept = np.full(len(km), np.nan)
    best = np.argsort(-confidence, kind="stable")[:count]
    kept[best] = km[best]
    return kept


def accuracy_by_count(km: Floats, confidence: Floats) -> Floats:
    """The accuracy of the 1, 2, 3... most confident answers."""
    right = km[np.argsort(-confidence, kind="stable")] <= NEAR_KM
    return np.cumsum(right) / np.arange(1, len(km) + 1)


def coverage_at(accuracy: float, km: Floats, confidence: Floats) -> float:
    """The largest share of tweets, most confident first, that can be answered this accurately."""
    reached = np.flatnonzero(accuracy_by_count(km, confidence) >= accuracy)
    return float(reached[-1] + 1) / len(km) if reached.size else 0.0


def reliability(km: Floats, confidence: Floats) -> tuple[Floats, Floats, Floats]:
    """For each tenth of confidence that occurs: its share of tweets, mean confidence, accuracy."""
    tenth = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    count = np.bincount(tenth)
    used = count > 0
    claimed, actual = (
        np.bincount(tenth, each)[used] / count[used] for each in (confidence, km <= NEAR_KM)
    )
    return count[used] / len(km), claimed, actual


def calibration_error(km: Floats, confidence: Floats) -> float:
    """The mean gap between confidence and accuracy, over ten bins weighted by size."""
    share, claimed, actual = reliability(km, confidence)
    return float(share @ np.abs(claimed - actual))
