"""A briefing's map, as the numbers that `map.svg` draws. North is up."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from geosift.events.briefing.facts import Briefing
from geosift.options import wrapped
from geosift.places.atlas.drawing import streets_in
from geosift.relevance.tags import TAGS
from geosift_indexing.columns import Floats

_WIDTH, _HEIGHT, _MARGIN, _KM_PER_DEGREE = 720, 420, 30, 111.2


def sketch(briefing: Briefing, *, with_streets: bool) -> dict[str, object] | None:
    """The listed incidents that have a position. The urgent ones show their numbers."""
    every = {each.id: each for each in (*briefing.new, *briefing.urgent)}.values()
    if not (placed := [each for each in every if each.lat is not None]):
        return None
    points = np.array([(each.lat, each.lon) for each in placed], float)
    frame, urgent = _Frame.around(points), {each.id for each in briefing.urgent}
    tags = [next((tag for tag in TAGS if tag.name in each.tags), TAGS[-1]) for each in placed]
    labels = [each.id if each.id in urgent else "" for each in placed]
    dots = zip(frame.pixels(points), tags, labels, strict=True)
    folder = briefing.map_folder if with_streets else None
    streets = streets_in(folder, frame.box()) if folder else []
    bar_km = 10 ** math.floor(math.log10(_WIDTH / 3 / frame.pixels_a_km))
    return {
        "width": _WIDTH,
        "height": _HEIGHT,
        "streets": [frame.pixels(np.array(street.line)) for street in streets],
        "dots": sorted(dots, key=lambda dot: bool(dot[-1])),
        "legend": [tag for tag in TAGS if tag in tags],
        "bar": (bar_km, round(bar_km * frame.pixels_a_km)),
    }


@dataclass(frozen=True)
class _Frame:
    """Points are rows of latitude and longitude."""

    centre: Floats
    km_a_degree: Floats
    pixels_a_km: float

    @classmethod
    def around(cls, points: Floats) -> Self:
        offsets = _offsets(points, points[0])
        centre = points[0] + (offsets.min(axis=0) + offsets.max(axis=0)) / 2
        km_a_degree = _KM_PER_DEGREE * np.array([1, math.cos(math.radians(centre[0]))])
        km = (np.ptp(offsets, axis=0) * km_a_degree).clip(min=1)
        return cls(centre, km_a_degree, ((np.array([_HEIGHT, _WIDTH]) - 2 * _MARGIN) / km).min())

    def pixels(self, points: Floats) -> list[list[int]]:
        north, east = (_offsets(points, self.centre) * self.km_a_degree * self.pixels_a_km).T
        return np.rint([_WIDTH / 2 + east, _HEIGHT / 2 - north]).T.astype(int).tolist()

    def box(self) -> list[float]:
        reach = np.array([_HEIGHT, _WIDTH]) / 2 / self.pixels_a_km / self.km_a_degree
        (south, west), (north, east) = self.centre - reach, self.centre + reach
        return [wrapped(west), south, wrapped(east), north]


def _offsets(points: Floats, origin: Floats) -> Floats:
    """In degrees, the short way round."""
    return (points - origin + 180) % 360 - 180
