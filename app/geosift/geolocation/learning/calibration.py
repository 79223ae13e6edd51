"""Making the confidence and the radius true to tweets that training has not seen."""

from dataclasses import replace

import numpy as np

from geosift.geolocation.learning.rehearsals import Rehearsal
from geosift.geolocation.ranked.ranker import (
    RADIUS_HOLDS,
    Ranker,
    answer_features,
    choose,
    in_step,
    log_odds,
)
from geosift.trees import chance
from geosift_indexing.columns import Floats
from geosift_indexing.sphere import NEAR_KM

_DOUBT = 500  # a ridge towards no change: much of a fold's bias is chance, and does not recur
_FACTORS = np.geomspace(0.5, 2, 15)


def calibrated(ranker: Ranker, unseen: Rehearsal) -> Ranker:
    confidence = ranker.confidence(unseen)
    best = choose(confidence)
    slope, offset = platt(log_odds(confidence[best]), unseen.km[best], 1 / unseen.crowding)
    ranker = replace(ranker, slope=slope, offset=offset)
    confidence = ranker.confidence(unseen)
    km, answers = unseen.km[choose(confidence)], answer_features(unseen, confidence)
    raw_km = ranker.raw_radius_km(answers)

    def miss(factor: float) -> float:
        radius = in_step(raw_km * factor, answers[:, 0])
        return float(abs((km <= radius).mean() - RADIUS_HOLDS))

    return replace(ranker, radius_factor=min(_FACTORS.tolist(), key=miss))


def platt(odds: Floats, km: Floats, weight: Floats) -> tuple[float, float]:
    """The slope and offset that best turn log odds into the chance of being near (Platt 1999)."""
    from scipy.optimize import minimize  # slow to import, and only a build needs it

    near, unchanged = km <= NEAR_KM, np.array([1.0, 0.0])

    def loss(line: Floats) -> float:
        claimed = chance(np.where(near, 1, -1) * (line[0] * odds + line[1]))
        return float(
            _DOUBT * ((line - unchanged) ** 2).sum() - weight @ np.log(claimed) / weight.mean()
        )

    slope, offset = minimize(loss, unchanged, bounds=[(0.2, 2), (-5, 5)]).x.tolist()
    return slope, offset
