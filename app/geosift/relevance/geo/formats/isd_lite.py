"""NOAA's ISD-Lite: twelve whole numbers a line, and the station in the file's name."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

from geosift.tweets.rows import Row

_LINE = re.compile(r"\s*\d{4}( +\d\d?){3}( +-?\d+){8}\s*")
_STATION = re.compile(r"\w{6}-\d{5}(?=-\d{4})")
_MISSING = -9999
# Its hours are rounded. Routine reports are made in the ten minutes before, most often at :53.
_ROUNDED_UP = timedelta(minutes=7)


def holds(head: list[str]) -> bool:
    return any(map(_LINE.fullmatch, head))


def rows(lines: Iterable[str], file_name: str) -> Iterator[Row]:
    station = "".join(_STATION.findall(file_name)[-1:])
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        row = Row(f"line {number}")
        try:
            year, month, day, hour, _, _, _, _, wind, _, rain, _ = map(int, line.split())
            row.fields = {
                "station": station,
                "time": datetime(year, month, day, hour, tzinfo=UTC) - _ROUNDED_UP,
                "wind_ms": None if wind == _MISSING else wind / 10,
                "rain_mm": None if rain == _MISSING else max(rain, 0) / 10,  # -1 is a trace
            }
        except ValueError, OverflowError:
            row.error = f"not an ISD-Lite row: {line[:60].strip()!r}"
        yield row
