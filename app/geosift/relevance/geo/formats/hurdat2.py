"""The National Hurricane Center's best tracks: a heading for each storm, then its rows."""

import itertools
import re
from collections.abc import Iterable, Iterator

from geosift.relevance.geo.formats.storms import StormRows, degrees, moment, positive, radii_km
from geosift.tweets.rows import Row

_HEADING = re.compile(r"\s*([A-Z]{2}\d{2}(\d{4}))\s*,\s*([\w-]+)\s*,")
_FIX = re.compile(r"\s*\d{8}\s*,\s*\d{1,4}\s*,[ A-Z]*,")


def holds(head: list[str]) -> bool:
    return any(map(_FIX.match, head))


def storms(lines: Iterable[str]) -> Iterator[StormRows]:
    names: list[str] = []
    body: list[tuple[int, str]] = []
    for number, line in enumerate(lines, start=1):
        if heading := _HEADING.match(line):
            if body:
                yield StormRows(names, itertools.starmap(_row, body))
            names, body = [heading[1], heading[3], heading[2]], []
        elif _FIX.match(line) or (names and line.strip(", \t\r\n")):
            body.append((number, line))
    if body:
        yield StormRows(names, itertools.starmap(_row, body))


def _row(number: int, line: str) -> Row:
    row = Row(f"line {number}")
    try:
        date, time, _, _, lat, lon, knots, pressure, *radii = map(str.strip, line.split(","))
        row.fields = {
            "time": moment(date + time.zfill(4)),
            "lat": degrees(lat),
            "lon": degrees(lon),
            "wind_kt": positive(knots),
            "pressure_mb": positive(pressure),
            "radii_km": radii_km(radii[column] for column in range(12)),
        }
    except ValueError, LookupError:
        row.error = f"not a HURDAT2 row: {line[:60].strip()!r}"
    return row
