"""Gradient-boosted trees that correct a first estimate. With no trees, the estimate stands."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from lightgbm import Booster

_SETTINGS = {
    "learning_rate": 0.12,
    "num_leaves": 31,
    "extra_trees": True,  # random thresholds cannot single out one prolific author
    "min_data_in_leaf": 200,
    "feature_fraction": 0.5,
    "lambda_l2": 10,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


@dataclass(frozen=True)
class Trees:
    text: str = ""  # LightGBM's own format

    @classmethod
    def fit(cls, table: NDArray[np.float32], settings: dict[str, Any], **columns: Any) -> Self:
        """`columns` are LightGBM's: `label`, `init_score` for the first estimate, `weight`."""
        import lightgbm  # slow to import, and the paper's methods do without it

        data = lightgbm.Dataset(table, **columns)
        return cls(lightgbm.train(_SETTINGS | settings, data).model_to_string())

    def correction(self, table: NDArray[np.float32]) -> NDArray[np.float64]:
        if not self.text or not len(table):
            return np.zeros(len(table))
        # One thread: batches already run side by side, and a spinning pool would slow Lucene.
        return np.asarray(self._booster.predict(table, raw_score=True, num_threads=1))

    @functools.cached_property
    def _booster(self) -> "Booster":
        import lightgbm

        return lightgbm.Booster(model_str=self.text)
