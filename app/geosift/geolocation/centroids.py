"""Finding points that stand for a whole town, as when a photo is tagged "Miami, Florida".

Being busy does not mark one, since a stadium is busy too. What the tweets call the point does.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from geosift.geolocation.ranked.wording import Style, style_of, venue_of
from geosift.places import geonames
from geosift_indexing.columns import Floats, Ints, Mask
from geosift_indexing.sphere import distance_km

_TOWN_REACH_KM = 30
_CROWD = 8  # authors
_WORD = re.compile(r"[^\W\d_]{4,}")
_LINK = re.compile(r"http\S+")


def on_centroids(
    texts: Sequence[str],
    lat: Floats,
    lon: Floats,
    author: Ints,
) -> Mask:
    """Which of these tweets sit on a town's centroid."""
    points = list(zip(lat.tolist(), lon.tolist(), strict=True))
    posted: dict[tuple[float, float], list[tuple[int, str]]] = defaultdict(list)
    for point, who, text in zip(points, author.tolist(), texts, strict=True):
        posted[point].append((who, text))
    centroids = {point for point, posts in posted.items() if _is_centroid(point, posts)}
    return np.array([point in centroids for point in points], bool)


def _is_centroid(point: tuple[float, float], posts: list[tuple[int, str]]) -> bool:
    ads = [who for who, text in posts if style_of(text) is Style.JOB_AD]
    if len(set(ads)) > 1 and len(ads) > len(posts) / 2:
        return True  # unrelated employers share a point only when the ad gave just a town
    names = dict.fromkeys((who, venue_of(text)) for who, text in posts)  # a set would vary ties
    said = Counter(name for _, name in names if name and not name.endswith("…"))
    if said:
        return _is_town(said.most_common(1)[0][0], point)
    return _is_crowd_with_nothing_in_common(point, posts)


def _is_crowd_with_nothing_in_common(
    point: tuple[float, float], posts: list[tuple[int, str]]
) -> bool:
    latest = dict(posts)
    if len(latest) < _CROWD:
        return False
    words = Counter(
        word
        for text in latest.values()
        for word in set(_WORD.findall(_LINK.sub("", text).casefold()))
    )
    return all(_is_town(word, point) for word, users in words.items() if users > len(latest) / 3)


def _is_town(name: str, point: tuple[float, float]) -> bool:
    areas, towns = geonames.areas(), geonames.towns()
    first, *rest = (part.strip() for part in name.casefold().removeprefix("city of ").split(","))
    # "Planet Fitness - Drexel Hill, PA" has the form of a town, but is too long for one.
    is_town_and_area = len(rest) == 1 and rest[0] in areas and len(first.split()) <= 3
    if is_town_and_area or first in areas or first.endswith(" county"):
        return True
    return any(
        distance_km(town.lat, town.lon, *point) <= _TOWN_REACH_KM for town in towns.get(first, ())
    )
