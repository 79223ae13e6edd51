"""Choosing among the places of one name."""

from collections.abc import Sequence

from geosift.places.atlas.atlas import Atlas
from geosift.places.mentions.choices import Choice
from geosift_indexing.sphere import distance_km

_SAME_KM, _SLACK_KM = 0.3, 1.0
_ELSEWHERE = 0.03  # what is left of a choice's weight outside a place that the text also names
_CLEAR_LEAD = 3
_WIDEST_KM = 3  # choices that are further apart than a circle of this radius give no point


def settled(choices: Sequence[Choice], context: Sequence[Choice], atlas: Atlas) -> Choice | None:
    """The likeliest, or a circle around the likely ones. `context` is what else is named."""
    for around in context:
        choices = (
            [_seen_from(around, choice, atlas) for choice in choices]
            if any(is_within(choice, around) for choice in choices)
            else choices
        )
    best = max(choices, key=lambda choice: (choice.weight, -choice.radius_km))
    rivals = [choice for choice in choices if choice.weight * _CLEAR_LEAD > best.weight]
    if all(choice.km_from(best) < max(_SAME_KM, best.radius_km / 2) for choice in rivals):
        return best
    lat, lon = _middle(rivals)
    middle = best._replace(lat=lat, lon=lon)
    radius_km = max(choice.km_from(middle) + choice.radius_km for choice in rivals)
    is_usable = radius_km <= max(_WIDEST_KM, 2.5 * max(choice.radius_km for choice in rivals))
    return middle._replace(radius_km=radius_km) if is_usable else None


def is_within(choice: Choice, around: Choice) -> bool:
    return choice.km_from(around) <= around.radius_km + choice.radius_km + _SLACK_KM


def _middle(choices: Sequence[Choice]) -> tuple[float, float]:
    lats, lons = [choice.lat for choice in choices], [choice.lon for choice in choices]
    return (min(lats) + max(lats)) / 2, (min(lons) + max(lons)) / 2


def _seen_from(around: Choice, choice: Choice, atlas: Atlas) -> Choice:
    """A long street shrinks to its part in the area."""
    if not is_within(choice, around):
        return choice._replace(weight=choice.weight * _ELSEWHERE)
    if choice.street is None or choice.radius_km <= around.radius_km:
        return choice
    points = atlas.points_of(choice.street)
    km = distance_km(points["lat"], points["lon"], around.lat, around.lon)
    if km.min() > around.radius_km + _SLACK_KM:
        return choice._replace(weight=choice.weight * _ELSEWHERE)
    lat, lon = points[km.argmin()].item()
    return choice._replace(lat=lat, lon=lon, radius_km=max(around.radius_km, _SAME_KM))
