"""NOAA's hourly GHCN, which replaces ISD. Its wind is in m/s and its rain in mm."""

from collections.abc import Iterable, Iterator

from geosift.tweets.conventions import Conventions
from geosift.tweets.rows import Row

_MEASURES = {"wind_speed": "wind_ms", "precipitation": "rain_mm"}
COLUMNS = {f"{name}_quality": (f"{name}_quality_code",) for name in _MEASURES}
# The sources' own codes for "erroneous". A lower-case letter is a check of GHCNh's that failed.
_ERRONEOUS = frozenset("37")
_DATE_PARTS = ("Year", "Month", "Day", "Hour", "Minute")


def converted(rows: Iterable[Row], _: Conventions) -> Iterator[Row]:
    for row in rows:
        for name in ("wind", "rain"):  # the units are known, so these are not left to an option
            row.fields.pop(name, None)
        for given, name in _MEASURES.items():
            quality = str(row.fields.get(f"{given}_quality") or "").removesuffix(".0")
            is_wrong = quality in _ERRONEOUS or any(map(str.islower, quality))
            row.fields[name] = None if is_wrong else row.columns.get(given)
        if "time" not in row.fields or "clock" in row.fields:
            parts = (str(row.columns.get(part)).zfill(2) for part in _DATE_PARTS)
            row.fields["time"] = "{}-{}-{}T{}:{}".format(*parts)
        row.fields["is_utc"] = True
        yield row
