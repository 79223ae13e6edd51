"""LightGBM's models, kept as text, for both locating tweets and scoring accounts."""

import functools
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from geosift_indexing.columns import Floats
from geosift_indexing.imports import keeping_environment, without


def chance(odds: Floats) -> Floats:
    """From log odds."""
    return 0.5 + 0.5 * np.tanh(odds / 2)


@dataclass(frozen=True)
class Trees:
    text: str = ""  # LightGBM's own format

    @classmethod
    def fit(cls, table: NDArray[Any], settings: dict[str, Any], **columns: Any) -> Self:
        """`columns` are LightGBM's: `label`, `init_score` for a first estimate, `weight`."""
        repeatable = {"deterministic": True, "force_col_wise": True, "verbosity": -1}
        data = lightgbm().Dataset(table, **columns)
        return cls(lightgbm().train(repeatable | settings, data).model_to_string())

    def correction(self, table: NDArray[Any]) -> Floats:
        """To a first estimate. With no trees, the estimate stands."""
        if not self.text or not len(table):
            return np.zeros(len(table))
        # One thread: batches already run side by side, and a spinning pool would slow Lucene.
        return np.asarray(self.booster.predict(table, raw_score=True, num_threads=1))

    @functools.cached_property
    def booster(self) -> Any:
        return lightgbm().Booster(model_str=self.text)


@functools.cache
def lightgbm() -> Any:
    # Without these, a short command is over a second quicker.
    with without("sklearn", "pandas", "pyarrow"), keeping_environment():
        import lightgbm
    return lightgbm
