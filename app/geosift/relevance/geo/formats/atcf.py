"""ATCF decks of best tracks and official forecasts: a line for each time and wind radius."""

import re
from collections.abc import Iterable, Iterator
from datetime import timedelta

from geosift.relevance.geo.formats.storms import StormRows, degrees, moment, positive, radii_km
from geosift.relevance.geo.track import RADII_KNOTS
from geosift.tweets.rows import Row

_LINE = re.compile(r"\s*([A-Z]{2})\s*,\s*(\d\d?)\s*,\s*(\d{4})\d{6}\s*,[ \d]*,\s*(\w+)")
_TIME, _TECHNIQUE, _NAME = 2, 4, 27  # their columns
_OFFICIAL = "OFCL"


def holds(head: list[str]) -> bool:
    return any(map(_LINE.match, head))


def storms(lines: Iterable[str]) -> Iterator[StormRows]:
    decks: dict[str, tuple[list[str], list[tuple[int, list[str]]]]] = {}
    key = ""
    for number, line in enumerate(lines, start=1):
        cells = [cell.strip() for cell in line.split(",")]
        if start := _LINE.match(line):
            basin, count, year, technique = start.groups()
            if technique not in ("BEST", _OFFICIAL):  # one of the many models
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
    """The latest forecast carries on from where the observations end."""
    forecasts = [line for line in deck if _OFFICIAL in line[1][_TECHNIQUE : _TECHNIQUE + 1]]
    latest = max((cells[_TIME] for _, cells in forecasts), default="")
    observed = list(_fixes([line for line in deck if _OFFICIAL not in line[1][: _TECHNIQUE + 1]]))
    yield from observed
    known = [row.fields["time"] for row in observed if not row.error]
    for row in _fixes([line for line in forecasts if line[1][_TIME] == latest]):
        if row.error or not known or row.fields["time"] > max(known):
            yield row


def _fixes(deck: list[tuple[int, list[str]]]) -> Iterator[Row]:
    by_time: dict[object, Row] = {}
    for number, cells in deck:
        try:
            _, _, hour, minute, kind, ahead, lat, lon, knots, pressure, _, speed, shape, *radii = (
                cells + [""] * 8
            )
            is_forecast = kind == _OFFICIAL  # its fourth column is then not the minute
            later = (
                timedelta(hours=int(ahead)) if is_forecast else timedelta(minutes=int(minute or 0))
            )
            fields = {
                "time": moment(f"{hour}00") + later,
                "is_forecast": is_forecast,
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
        except ValueError, LookupError, OverflowError:
            yield Row(f"line {number}", error=f"not an ATCF row: {', '.join(cells)[:60]!r}")
    yield from by_time.values()
