"""The paper's nine functions of wind, rain and distance to the eye (section 2.3.1)."""

from enum import StrEnum

import numpy as np

from geosift_indexing.columns import Floats

# Floors, so that a dry hour in a gale is not nothing, and the eye itself is not infinite.
TRACE_IN, CALM_MPH, EYE_KM = 0.005, 1.0, 1.0
_ROOTS = {"distance": 1, "sqrt_distance": 2, "cbrt_distance": 3}


class Function(StrEnum):
    WIND_RAIN = "wind_rain/distance"
    RAIN = "rain/distance"
    WIND = "wind/distance"
    WIND_RAIN_SQRT = "wind_rain/sqrt_distance"
    RAIN_SQRT = "rain/sqrt_distance"
    WIND_SQRT = "wind/sqrt_distance"
    WIND_RAIN_CBRT = "wind_rain/cbrt_distance"
    RAIN_CBRT = "rain/cbrt_distance"
    WIND_CBRT = "wind/cbrt_distance"


def forcing(function: Function, wind_mph: Floats, rain_in: Floats, eye_km: Floats) -> Floats:
    """Unknown rain counts as a trace. Unknown wind or distance gives NaN."""
    above, below = function.split("/")
    wind = np.maximum(wind_mph, CALM_MPH) if "wind" in above else 1
    rain = np.fmax(rain_in, TRACE_IN) if "rain" in above else 1
    return wind * rain / np.maximum(eye_km, EYE_KM) ** (1 / _ROOTS[below])
