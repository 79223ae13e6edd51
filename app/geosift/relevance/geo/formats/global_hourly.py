"""NOAA's global-hourly tables, whose cells each pack several values."""

import re
from collections.abc import Iterable, Iterator

from geosift.tweets.conventions import Conventions
from geosift.tweets.rows import Row

_RAINS = ("aa1", "aa2", "aa3", "aa4")
COLUMNS = {name: (name,) for name in ("wnd", *_RAINS)}

# In tenths of m/s and of mm. 9999 is missing, and a quality of 3 or 7 is erroneous.
_WIND = re.compile(r"\d+,\w,\w,(?!9999)(\d{4}),[^37]")
_HOUR_OF_RAIN = re.compile(r"01,(?!9999)(\d{4}),\w,[^37]")


def converted(rows: Iterable[Row], _: Conventions) -> Iterator[Row]:
    for row in rows:
        wind = _WIND.match(str(row.fields.get("wnd")))
        rains = (_HOUR_OF_RAIN.match(str(row.fields.get(name))) for name in _RAINS)
        rain = next(filter(None, rains), None)
        row.fields |= {
            "is_utc": True,
            "wind_ms": wind and int(wind[1]) / 10,
            "rain_mm": rain and int(rain[1]) / 10,
        }
        yield row
