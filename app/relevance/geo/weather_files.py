"""Reading stations' weather from a plain table."""

from collections.abc import Iterator

from pydantic import AwareDatetime, Field

from app.errors import InvalidInputError
from app.relevance.geo.units import RAIN_COLUMNS, WIND_COLUMNS, Measured, RainUnit, WindUnit
from app.tweets.columns import CLOCK, TWEETS, Layout
from app.tweets.record import Latitude, Longitude
from app.tweets.tables import read_table

PLACE_AND_TIME = {
    "time": ("datetime", "timestamp", "iso_time", "valid", "date", "time_utc", "time"),
    **CLOCK,
    "lat": TWEETS.aliases["lat"],
    "lon": TWEETS.aliases["lon"],
}
_LAYOUT = Layout(PLACE_AND_TIME | WIND_COLUMNS | RAIN_COLUMNS, "lat")


class Reading(Measured):
    """A station is known by its position. Rain is that of one hour."""

    time: AwareDatetime
    lat: Latitude
    lon: Longitude
    wind_mph: float | None = Field(ge=0, le=300)
    rain_in: float | None = Field(ge=0, le=20)


def read_weather(
    lines: Iterator[str],
    wind_unit: WindUnit | None = None,
    rain_unit: RainUnit | None = None,
    day_first: bool | None = None,
) -> list[Reading]:
    rows = read_table(lines, _LAYOUT, Reading, day_first, wind_unit=wind_unit, rain_unit=rain_unit)
    readings = [row for row in rows if row.wind_mph is not None or row.rain_in is not None]
    if not readings:
        raise InvalidInputError(
            "no row has wind or rain; name those columns like wind_mph and rain_mm"
        )
    return readings
