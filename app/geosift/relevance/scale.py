"""The paper's three ways to turn positive values into scores from 0 to 100."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import numpy as np

from geosift_indexing.columns import Floats

_BOX_COX_SAMPLE = 20_000


class Scaling(StrEnum):
    MIN_MAX = "min_max"
    LOG = "log"
    BOX_COX = "box_cox"


@dataclass(frozen=True)
class Scale:
    """A Box-Cox transform, then min-max. Power 1 is plain min-max, and power 0 the log.

    It is frozen when fitted, so that a score does not depend on its batch.
    """

    power: float
    low: float
    high: float

    @classmethod
    def fit(cls, values: Floats, scaling: Scaling) -> Self:
        power = 1.0 if scaling is Scaling.MIN_MAX else 0.0
        if scaling is Scaling.BOX_COX and np.ptp(values) > 0:
            from scipy.stats import boxcox_normmax  # slow to import

            sample = np.sort(values)[:: len(values) // _BOX_COX_SAMPLE + 1]
            sample = np.append(sample, values.max()) / np.median(values)
            power = float(np.clip(boxcox_normmax(sample, method="mle"), -2, 2))
        return cls(power, float(values.min()), float(values.max()))

    def __call__(self, values: Floats) -> Floats:
        low, high = self._bend(np.array([self.low, self.high]))
        return 100 * (self._bend(values.clip(self.low, self.high)) - low) / max(high - low, 1e-12)

    def _bend(self, values: Floats) -> Floats:
        return (np.power(values, self.power) - 1) / self.power if self.power else np.log(values)
