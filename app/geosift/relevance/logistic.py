"""Logistic regression that corrects given log odds, from hard or soft labels."""

from typing import Any

import numpy as np

from geosift.trees import chance
from geosift_indexing.columns import Floats


def fit(table: Any, truth: Floats, *, ridge: float, start: Floats | float = 0) -> Floats:
    """A weight for each column of a dense or sparse table."""
    from scipy.optimize import minimize  # slow to import, and only a fit needs it

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = start + table @ weights
        surprise = np.logaddexp(0, odds).sum() - truth @ odds
        gradient = table.T @ (chance(odds) - truth)
        return float(surprise + ridge / 2 * weights @ weights), gradient + ridge * weights

    return minimize(loss, np.zeros(table.shape[1]), jac=True, method="L-BFGS-B").x
