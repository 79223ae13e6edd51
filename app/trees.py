"""LightGBM's models, kept as text, for both locating tweets and scoring accounts."""

import functools
import sys
import threading
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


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


class _Hiding:
    """An import hook that hides, from one thread, what LightGBM would load only to support it."""

    def __init__(self) -> None:
        self._thread = threading.current_thread()

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in ("sklearn", "pandas", "pyarrow") and threading.current_thread() is self._thread:
            raise ModuleNotFoundError(name=name)


@functools.cache
def lightgbm() -> Any:
    """Without those, it loads in a fifth of the time: a second less for a short command."""
    sys.meta_path.insert(0, hook := _Hiding())
    try:
        import lightgbm
    finally:
        sys.meta_path.remove(hook)
    return lightgbm
