"""ATCF b-decks, the working best tracks: a line for each time and each wind radius."""

import re
from collections.abc import Iterable, Iterator

from geosift.relevance.geo.formats.storms import StormRows, degrees, moment, positive, radii_km
from geosift.relevance.geo.track import RADII_KNOTS
from geosift.tweets.rows import Row

_LINE = re.compile(r"\s*([A-Z]{2})\s*,\s*(\d\d?)\s*,\s*(\d{4})\d{6}\s*,[ \d]*,\s*(\w+)")
_NAME = 27  # the column


def holds(head: list[str]) -> bool:
    return any(map(_LINE.match, head))


def storms(lines: Iterable[str]) -> Iterator[StormRows]:
    decks: dict[str, tuple[list[str], list[tuple[int, list[str]]]]] = {}
    key = ""
    for number, line in enumerate(lines, start=1):
        cells = [cell.strip() for cell in line.split(",")]
        if start := _LINE.match(line):
            basin, count, year, technique = start.groups()
            if technique != "BEST":  # a forecast
                continue
            serial = f"{basin}{count:0>2}"
            if (
                key != f"{serial}{int(year) - 1}" or cells[2][4:6] != "01"
            ):  # or it saw the new year in
                key = serial + year
            names, _ = decks.setdefault(key, ([key, "", year], []))
            names[1] = "".join(cells[_NAME : _NAME + 1]) or names[1]
        if key and any(cells):
            decks[key][1].append((number, cells))
    return (StormRows(names, _rows(deck)) for names, deck in decks.values())


def _rows(deck: list[tuple[int, list[str]]]) -> Iterator[Row]:
    by_time: dict[object, Row] = {}
    for number, cells in deck:
        try:
            _, _, hour, minute, _, _, lat, lon, knots, pressure, _, speed, shape, *radii = (
                cells + [""] * 8
            )
            fields = {
                "time": moment(hour + minute.zfill(2)),
                "lat": degrees(lat, 10),
                "lon": degrees(lon, 10),
                "wind_kt": positive(knots),
                "pressure_mb": positive(pressure),
                "radii_km": [0] * 12,
            }
            row = by_time.setdefault(fields["time"], Row(f"line {number}", fields=fields))
            if positive(speed) in RADII_KNOTS:
                at = 4 * RADII_KNOTS.index(int(speed))
                quadrants = radii[:1] * 4 if shape == "AAA" else radii[:4]  # AAA is a circle
                row.fields["radii_km"][at : at + 4] = radii_km(quadrants)
        except ValueError, LookupError:
            yield Row(f"line {number}", error=f"not an ATCF row: {', '.join(cells)[:60]!r}")
    yield from by_time.values()
