"""NOAA's Local Climatological Data, in local standard time and either system of units."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from geosift.errors import InvalidInputError
from geosift.tweets.conventions import Conventions
from geosift.tweets.parsing import tidy_rows
from geosift.tweets.rows import Row

COLUMNS = {
    "lcd_wind": ("hourly_wind_speed",),
    "lcd_rain": ("hourly_precipitation", "hourly_precip"),
    "lcd_pressure": ("hourly_station_pressure", "hourly_altimeter_setting"),
    "rem": ("rem",),
}

_REPORTED_AT = re.compile(r"(?:METAR|SPECI) (\w{4}) \d\d(\d\d)(\d\d)Z")
_MILLIBARS = re.compile(r"\d{3}|\d\D\d{3}")  # inches of mercury have two digits
_QUARTER_HOURS_A_DAY, _FURTHEST_EAST = 96, 48


def converted(rows: Iterable[Row], conventions: Conventions) -> Iterator[Row]:
    stations: dict[str, list[Row]] = defaultdict(list)
    for row in tidy_rows(rows, conventions.model_copy(update={"timezone": None})):
        if row.error or "time" not in row.fields:
            yield row
        else:
            stations[str(row.fields.get("station"))].append(row)
    for station, own in stations.items():
        offset = _offset(own, conventions)
        pressure = next((r.fields["lcd_pressure"] for r in own if "lcd_pressure" in r.fields), None)
        # Version 2, whose stations have names like USW00014939, is metric unless ordered otherwise.
        is_metric = _MILLIBARS.match(str(pressure)) if pressure else station[:2].isalpha()
        wind, rain = ("wind_ms", "rain_mm") if is_metric else ("wind_mph", "rain_in")
        reports = (_REPORTED_AT.search(str(row.fields.get("rem"))) for row in own)
        airport = next((report[1] for report in reports if report), "")
        for row in own:
            row.fields |= {"time": row.fields["time"] - offset, "airport": airport}
            for name, given in ((wind, "lcd_wind"), (rain, "lcd_rain")):
                # An s marks a suspect value, and a star one that is part of a later total.
                row.fields[name] = str(row.fields.get(given, "")).rstrip("s*")
            yield row


def _offset(rows: list[Row], conventions: Conventions) -> timedelta:
    """The remarks quote each report with its time in UTC, which gives the zone away."""
    quarters: Counter[int] = Counter()
    for row in rows:
        if utc := _REPORTED_AT.search(str(row.fields.get("rem"))):
            local: datetime = row.fields["time"]
            minutes = (local.hour - int(utc[2])) * 60 + local.minute - int(utc[3])
            quarters[round(minutes / 15) % _QUARTER_HOURS_A_DAY] += 1
    if quarters:
        [(east, _)] = quarters.most_common(1)
        return timedelta(minutes=15) * (east - _QUARTER_HOURS_A_DAY * (east > _FURTHEST_EAST))
    if not conventions.timezone:
        raise InvalidInputError(
            "LCD times are local, and no remark shows the zone; pass --timezone"
        )
    first: datetime = rows[0].fields["time"].replace(tzinfo=conventions.zone)
    return (first.utcoffset() or timedelta()) - (first.dst() or timedelta())
