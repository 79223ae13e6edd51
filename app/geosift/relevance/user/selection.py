"""Choosing the user model by 10-fold cross-validation over accounts."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from geosift.relevance.user.accounts import FEATURES, Accounts
from geosift.relevance.user.classifiers import GRIDS, Classifier, Family
from geosift_indexing.columns import Floats
from geosift_indexing.imports import keeping_environment

_FOLDS = 10
_FALSE_RATES = np.linspace(0, 1, 101) ** 2


@dataclass(frozen=True)
class Trial:
    """Measured on held-out accounts, without resampling. F1 and the matrix cut at one half."""

    family: Family
    auc: float
    f1: float
    confusion: list[list[int]]  # truth by prediction
    roc: list[list[float]]  # false and true positive rates

    @classmethod
    def of(cls, family: Family, truth: Floats, chance: Floats) -> Self:
        with keeping_environment():
            from sklearn import metrics  # slow to import

        false_rate, true_rate, _ = metrics.roc_curve(truth, chance)
        return cls(
            family,
            float(metrics.roc_auc_score(truth, chance)),
            float(metrics.f1_score(truth, chance >= 0.5, zero_division=0)),
            metrics.confusion_matrix(truth, chance >= 0.5).tolist(),
            [_FALSE_RATES.tolist(), np.interp(_FALSE_RATES, false_rate, true_rate).tolist()],
        )


@dataclass(frozen=True)
class Selection:
    trials: list[Trial]  # one a family, best first; the best has had its grid search
    importances: dict[str, float]  # in the random forest


def select(accounts: Accounts) -> tuple[Classifier, Floats, Selection]:
    """The best classifier, and each account's chance from a copy that did not see its label."""
    table, truth = accounts.table, accounts.verified
    by_label = np.lexsort((np.random.default_rng(0).random(len(truth)), truth))
    fold = by_label.argsort() % _FOLDS

    def attempt(family: Family, settings: dict[str, Any]) -> tuple[Trial, Floats, dict[str, Any]]:
        chance = np.empty(len(truth))
        for held in (fold == number for number in range(_FOLDS)):
            chance[held] = Classifier.fit(table[~held], truth[~held], settings).chance(table[held])
        return Trial.of(family, truth, chance), chance, settings

    best, *others = sorted(
        (attempt(f, grid[0]) for f, grid in GRIDS.items()), key=lambda a: -a[0].auc
    )
    searched = [attempt(best[0].family, settings) for settings in GRIDS[best[0].family][1:]]
    trial, chance, settings = max([best, *searched], key=lambda a: a[0].auc)
    importances = Classifier.fit(table, truth, GRIDS[Family.FOREST][0]).importances().tolist()
    selection = Selection(
        [trial, *(a[0] for a in others)], dict(zip(FEATURES, importances, strict=True))
    )
    return Classifier.fit(table, truth, settings), chance, selection
