"""Whether a difference between two methods is more than chance."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from scipy.stats import ttest_1samp

from geosift_indexing.columns import Floats, Ints

_RESAMPLES = 1000


class Estimate(BaseModel):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


def paired_p_value(first: Floats, second: Floats) -> float | None:
    """The two-sided paired t-test, over the pairs in which neither value is NaN."""
    difference = first - second
    difference = difference[~np.isnan(difference)]
    if len(difference) < 2:
        return None
    if np.allclose(difference, difference[0]):  # with no spread, there is no t
        return 0.0 if difference.any() else 1.0
    return float(ttest_1samp(difference, 0).pvalue)


def by_author(statistic: Callable[[NDArray[np.intp]], float], author: Ints) -> Estimate | None:
    """A statistic of rows, with an interval from resampling authors with all their tweets.

    One author's tweets are alike, so resampling single tweets would promise too much. The
    statistic gets the same rows for every method, which pairs them. It returns NaN if undefined.
    """
    order = np.argsort(author, kind="stable")
    _, sizes = np.unique(author, return_counts=True)
    random = np.random.default_rng(0)

    def resample() -> NDArray[np.intp]:
        drawn = np.bincount(random.integers(len(sizes), size=len(sizes)), minlength=len(sizes))
        return np.repeat(order, np.repeat(drawn, sizes))

    value = statistic(np.arange(len(author)))
    if np.isnan(value):
        return None
    low, high = np.nanpercentile([statistic(resample()) for _ in range(_RESAMPLES)], [2.5, 97.5])
    return Estimate(value=value, low=low, high=high)
