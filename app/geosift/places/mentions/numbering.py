"""Where a house number lies on a street, from the numbers that the map knows."""

import bisect
from collections.abc import Iterator

import numpy as np
from haversine import haversine

from geosift.places.atlas.atlas import Atlas
from geosift_indexing.backend import Rows
from geosift_indexing.sphere import distance_km

type Estimate = tuple[float, float, float, float]  # a point, its radius in km, and its support

_HOUSE_KM = 0.03
_KM_A_NUMBER = 0.0016  # a hundred numbers to a block, where nothing shows otherwise
_NO_NUMBERS = 0.3  # the support of a street that has none; a known number has 1


def along_street(atlas: Atlas, street: int, number: int) -> Iterator[Estimate]:
    lat, lon, street_km, _, _, first, end = atlas.streets[street].item()
    known = atlas.numbers[first:end]
    if not len(known):
        yield lat, lon, street_km, _NO_NUMBERS
        return
    numbers = known["number"]
    low, high = bisect.bisect_left(numbers, number), bisect.bisect_right(numbers, number)
    if high > low:
        yield from ((*point, _HOUSE_KM, 1) for _, *point in known[low:high][:20].tolist())  # type: ignore[misc]
    elif 0 < low < len(known):
        yield _between(known[low - 1].item(), known[low].item(), number)
    else:
        near, far = known[[0, -1] if low == 0 else [-1, 0]].tolist()
        beyond = _beyond(near, far, number, atlas.points_of(street))
        yield beyond if beyond[2] < street_km else (lat, lon, street_km, beyond[3])


def _between(
    lower: tuple[int, float, float], higher: tuple[int, float, float], number: int
) -> Estimate:
    share = (number - lower[0]) / (higher[0] - lower[0])
    lat, lon = (a + share * (b - a) for a, b in zip(lower[1:], higher[1:], strict=True))
    km = haversine(lower[1:], higher[1:], check=False)
    return lat, lon, _HOUSE_KM + km * min(share, 1 - share) / 2, 0.7 / (1 + km / 3)


def _beyond(
    near: tuple[int, float, float], far: tuple[int, float, float], number: int, points: Rows
) -> Estimate:
    """Past the last known number, at the pace of those that are known."""
    span, km = abs(near[0] - far[0]), haversine(near[1:], far[1:], check=False)
    if not span or km < 3 * _HOUSE_KM:
        off_km = abs(number - near[0]) * _KM_A_NUMBER
        return near[1], near[2], _HOUSE_KM + off_km, 0.5 / (1 + off_km)
    steps = abs(number - near[0]) / span
    lat, lon = (a + steps * (a - b) for a, b in zip(near[1:], far[1:], strict=True))
    gaps = distance_km(points["lat"], points["lon"], lat, lon)
    lat, lon = points[np.argmin(gaps)].item()
    # A number that would lie far past the street's end is on another street, or another town's.
    past_km = float(gaps.min())
    return lat, lon, 2 * _HOUSE_KM + steps * km / 4 + past_km / 2, 0.5 / (1 + (2 * past_km) ** 2)
