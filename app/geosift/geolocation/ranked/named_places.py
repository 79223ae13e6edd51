"""Weighing the place that a text names against the answer that a region's tweets give.

The two are independent witnesses, so their chances combine by Bayes' rule. Nothing here is learnt,
since a region with only a map has nothing to learn from.
"""

from typing import Any

import numpy as np

from geosift.geolocation.answers import Answers, Reason, first_reason
from geosift.geolocation.options import LocateOptions
from geosift.geolocation.queries import Queries
from geosift.places.kinds import PRECISE, Kind
from geosift.places.mentions.columns import Pins
from geosift_indexing import boxes
from geosift_indexing.sphere import NEAR_KM, distance_km

_BOX_SLACK_KM = 5
_USUAL_MISS_KM = 0.25  # even from a place that is a point


def with_pins(
    learnt: Answers | None, pins: Pins, queries: Queries, options: LocateOptions
) -> Answers:
    learnt = learnt or _no_answers(len(pins), explain=options.explain)
    assert learnt.confidence is not None
    assert learnt.radius_km is not None
    is_outside = learnt.reason == Reason.OUTSIDE_REGION
    is_precise = np.isin(pins.kind, PRECISE)
    is_boxed_out = ~np.isnan(queries.box[:, 0]) & ~boxes.holds(
        queries.box, pins.lat, pins.lon, _BOX_SLACK_KM
    )
    is_pinned = (pins.confidence > 0) & ~queries.is_retweet & (is_precise | ~is_boxed_out)
    pin, own = pins.confidence * is_pinned, np.where(is_outside, 0, learnt.confidence)

    km = distance_km(pins.lat, pins.lon, learnt.lat, learnt.lon)
    agree = is_pinned & (km <= NEAR_KM)
    # Someone who gives an address means it, wherever they usually are.
    is_decisive = is_precise & (pin >= options.least_confidence) & is_pinned
    wins = is_decisive | (pin > own)
    higher, lower = np.where(wins, pin, own), np.where(wins, own, pin)
    is_rival = ~is_decisive & (km > pins.radius_km + NEAR_KM)
    confidence = np.select(
        [~is_pinned, agree, is_rival],
        [learnt.confidence, 1 - (1 - pin) * (1 - own), higher * (1 - lower) / (1 - pin * own)],
        higher,
    )

    # A rival lowers the confidence that is shown, but the likelier of two good answers stands.
    is_sure = np.maximum(confidence, higher) >= options.least_confidence
    reason = learnt.reason.copy()
    reason[is_pinned] = first_reason(
        (~is_sure & (pins.radius_km > NEAR_KM) & wins, Reason.WIDE_PLACE),
        (~is_sure, Reason.LOW_CONFIDENCE),
    )[is_pinned]
    reason[queries.is_retweet & (reason == Reason.NO_PLACE)] = np.array(Reason.RETWEET, object)
    return Answers(
        np.where(wins, pins.lat, learnt.lat),
        np.where(wins, pins.lon, learnt.lon),
        is_place=np.where(wins, pins.kind == Kind.TOWN, learnt.is_place),
        reason=reason,
        confidence=confidence,
        radius_km=np.where(wins, np.maximum(pins.radius_km, _USUAL_MISS_KM), learnt.radius_km),
        is_mention=wins,
        explanations=learnt.explanations
        and [own | {"place": _explained(pins, row)} for row, own in enumerate(learnt.explanations)],
    )


def _no_answers(count: int, *, explain: bool) -> Answers:
    unknown, every = np.full(count, np.nan), np.ones(count, bool)
    empty = {"known_author": False, "candidates": [], "hits": []}
    return Answers(
        unknown,
        unknown,
        is_place=~every,
        reason=first_reason((every, Reason.NO_PLACE)),
        confidence=np.zeros(count),
        radius_km=unknown,
        explanations=[empty] * count if explain else None,
    )


def _explained(pins: Pins, row: int) -> dict[str, Any] | None:
    if not pins.confidence[row]:
        return None
    numbers = {"lat": 6, "lon": 6, "radius_km": 3, "confidence": 4}
    return {"name": pins.label[row], "kind": Kind(int(pins.kind[row])).label} | {
        name: round(float(getattr(pins, name)[row]), decimals) for name, decimals in numbers.items()
    }
