"""Reading a track from HURDAT2 or a plain table."""

import itertools
import re
from collections.abc import Iterator
from datetime import UTC, datetime

from app.errors import InvalidInputError
from app.relevance.geo.track import Fix
from app.relevance.geo.units import MPH_PER, WIND_COLUMNS, Measured, WindUnit
from app.relevance.geo.weather_files import PLACE_AND_TIME
from app.tweets.columns import Layout
from app.tweets.tables import read_table

_KM_PER_NAUTICAL_MILE = 1.852
_HEADING = re.compile(r"\s*([A-Z]{2}\d{2}(\d{4}))\s*,\s*([\w-]+)\s*,")
_FIX = re.compile(r"\s*\d{8}\s*,\s*\d{1,4}\s*,")
_LAYOUT = Layout(
    PLACE_AND_TIME | WIND_COLUMNS | {"pressure_mb": ("pressure_mb", "pressure_hpa")}, "lat"
)


class _Row(Measured, Fix):
    pass


def read_track(
    lines: Iterator[str],
    storm: str | None = None,
    wind_unit: WindUnit | None = None,
    day_first: bool | None = None,
) -> list[Fix]:
    """`storm` picks one from a file of many: an id, a name, or a name and a year."""
    head = list(itertools.islice(lines, 30))
    lines = itertools.chain(head, lines)
    if any(map(_HEADING.match, head)) or _FIX.match("".join(head)):
        fixes = [_fix(*line) for line in _one_storm(lines, storm)]
    else:
        fixes = list(read_table(lines, _LAYOUT, _Row, day_first, wind_unit=wind_unit))
    if len({fix.time for fix in fixes}) < 2:
        raise InvalidInputError("a track needs the storm's position at two times or more")
    return fixes


def _one_storm(lines: Iterator[str], wanted: str | None) -> list[tuple[int, str]]:
    storms: dict[tuple[str, ...], list[tuple[int, str]]] = {}
    current: tuple[str, ...] = ()
    for number, line in enumerate(lines, start=1):
        if heading := _HEADING.match(line):
            current = heading.groups()
        elif _FIX.match(line) or (current and line.strip(", \t\r\n")):
            storms.setdefault(current, []).append((number, line))
    words = set(re.split(r"[\s,:]+", wanted.strip().upper())) if wanted else set()
    found = [names for names in storms if words <= set(names)]
    if len(found) == 1:
        return storms[found[0]]
    if not found:
        raise InvalidInputError(f"it holds no storm {wanted!r}" if wanted else "it holds no track")
    newest = ", ".join(" ".join(names[::2]) for names in found[-4:])
    raise InvalidInputError(
        f"it holds {len(found):,} such storms, the last being {newest}; pick one with --storm "
        "(over HTTP, storm), by id or by name and year"
    )


def _fix(number: int, line: str) -> Fix:
    try:
        date, time, _, _, lat, lon, *rest = (cell.strip() for cell in line.split(","))
        knots, pressure, *radii = (int(rest[column]) for column in range(14))
        return Fix(
            time=datetime.strptime(date + time.zfill(4), "%Y%m%d%H%M").replace(tzinfo=UTC),
            lat=float(lat[:-1]) * {"N": 1, "S": -1}[lat[-1]],
            lon=(float(lon[:-1]) * {"E": 1, "W": -1}[lon[-1]] + 180) % 360 - 180,
            wind_mph=knots * MPH_PER["kt"] if knots >= 0 else None,
            pressure_mb=pressure if pressure > 0 else None,
            radii_km=[max(radius, 0) * _KM_PER_NAUTICAL_MILE for radius in radii],
        )
    except (ValueError, LookupError):
        raise InvalidInputError(
            f"line {number}: not a HURDAT2 row: {line[:60].strip()!r}"
        ) from None
