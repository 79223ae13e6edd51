"""The paper's three classifiers, in a form that is stored as text."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

import numpy as np

from geosift.relevance import logistic
from geosift.trees import Trees, chance
from geosift_indexing.columns import Floats


class Family(StrEnum):
    FOREST = "random forest"
    BOOSTING = "gradient boosting"
    LOGISTIC = "logistic regression"


_TREES = {"objective": "binary"}
_FOREST = _TREES | {
    "boosting": "rf", "bagging_freq": 1, "bagging_fraction": 0.63, "feature_fraction_bynode": 0.6,
    "num_iterations": 40,
}  # fmt: skip

# The first of each compares the families; the rest are the winner's grid search.
GRIDS: dict[Family, list[dict[str, Any]]] = {
    Family.FOREST: [_FOREST | {"num_leaves": leaves} for leaves in (63, 15, 127)],
    Family.BOOSTING: [
        _TREES | {"num_leaves": leaves, "learning_rate": 0.07} for leaves in (8, 4, 16)
    ],
    Family.LOGISTIC: [{"ridge": ridge} for ridge in (1, 0.1, 10)],
}


@dataclass(frozen=True)
class Classifier:
    trees: Trees = field(default_factory=Trees)
    weights: tuple[float, ...] = ()

    @classmethod
    def fit(cls, table: Floats, truth: Floats, settings: dict[str, Any]) -> Self:
        if "ridge" in settings:
            return cls(
                weights=tuple(logistic.fit(_linear(table), truth, **settings).round(5).tolist())
            )
        return cls(Trees.fit(table, settings, label=truth))

    def chance(self, table: Floats) -> Floats:
        if self.trees.text:
            return np.asarray(self.trees.booster.predict(table))
        return chance(_linear(table[:, : len(self.weights) // 2]) @ self.weights)

    def importances(self) -> Floats:
        """For trees: each feature's share of the information gained."""
        gains = self.trees.booster.feature_importance("gain")
        return gains / max(gains.sum(), 1e-12)


def _linear(table: Floats) -> Floats:
    """Each feature, whether it is missing, and a constant."""
    return np.column_stack([np.nan_to_num(table), np.isnan(table), np.ones(len(table))])
