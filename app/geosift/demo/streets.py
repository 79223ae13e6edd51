"""The synthetic city's map: a grid of avenues and numbered streets, and a few districts."""

import itertools
from collections.abc import Iterator
from random import Random
from typing import Any

from geosift.demo import phrases
from geosift.demo.city import CENTRE, Point

_BLOCK_DEGREES = 0.006
_SIZE = len(phrases.NAMES)
_DISTRICTS = {"Sandpiper Heights": (5, 6), "Lockhaven": (19, 8), "Eastmarsh": (11, 21)}


def synthetic_map() -> dict[str, Any]:
    """As GeoJSON. Each block of an avenue has a hundred house numbers."""
    return {"type": "FeatureCollection", "features": list(_features())}


def some_place(random: Random) -> tuple[str, Point]:
    """An address or a crossing as someone might write it, and where it is."""
    row, column = (int(random.triangular(0, _SIZE - 1)) for _ in range(2))
    name, house = phrases.NAMES[column], random.randrange(100)
    if random.random() < 0.5:
        written = random.choice(["{} {} Ave", "{} {} Avenue", "{} {}"])
        return written.format(100 * (row + 1) + house, name), _point(row + house / 100, column)
    written = random.choice(["{} & {}", "{} St and {} Ave", "{} at {}"])
    return written.format(_ordinal(row + 1), name), _point(row, column)


def _features() -> Iterator[dict[str, Any]]:
    for line, step in itertools.product(range(_SIZE), range(_SIZE - 1)):
        numbers = {"LFROMADD": 100 * (step + 1), "LTOADD": 100 * (step + 1) + 99}
        avenue, street = f"{phrases.NAMES[line]} Avenue", f"{_ordinal(line + 1)} Street"
        yield _feature(avenue, "LineString", _ring((step, line), (step + 1, line)), **numbers)
        yield _feature(street, "LineString", _ring((line, step), (line, step + 1)))
    for name, (row, column) in _DISTRICTS.items():
        corners = [(row + up, column + right) for up, right in ((0, 0), (0, 2), (2, 2), (2, 0))]
        yield _feature(name, "Polygon", [_ring(*corners, corners[0])])


def _feature(name: str, shape: str, coordinates: list[Any], **numbers: int) -> dict[str, Any]:
    geometry = {"type": shape, "coordinates": coordinates}
    return {"type": "Feature", "geometry": geometry, "properties": {"name": name} | numbers}


def _ring(*corners: tuple[int, int]) -> list[Point]:
    return [_point(*corner)[::-1] for corner in corners]


def _point(row: float, column: float) -> Point:
    north, east = (_BLOCK_DEGREES * (blocks - _SIZE // 2) for blocks in (row, column))
    return round(CENTRE[0] + north, 6), round(CENTRE[1] + east, 6)


def _ordinal(number: int) -> str:
    ending = "th" if 10 < number < 20 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
