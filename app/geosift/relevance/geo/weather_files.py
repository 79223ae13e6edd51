"""Reading stations' weather: NOAA's and the Iowa Mesonet's files, or a plain table."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from pydantic import AwareDatetime, BeforeValidator, Field

from geosift.errors import InvalidInputError
from geosift.relevance.geo import station_list
from geosift.relevance.geo.formats import ghcnh, global_hourly, iem_asos, isd_lite, lcd
from geosift.relevance.geo.station_list import StationList, airport_at
from geosift.relevance.geo.units import (
    RAIN_COLUMNS,
    WIND_COLUMNS,
    Measured,
    RainUnit,
    WindUnit,
    with_units,
)
from geosift.tweets.columns import CLOCK, TWEETS, Layout
from geosift.tweets.containers.header import MAX_TITLE_LINES
from geosift.tweets.content import Content
from geosift.tweets.conventions import Conventions
from geosift.tweets.input_files import InputFile, files_at
from geosift.tweets.parsing import tidy_rows
from geosift.tweets.rows import Row
from geosift.tweets.tables import read_records
from geosift.tweets.tally import Tally
from geosift.tweets.values import Latitude, Longitude

_TIMES = ("datetime", "timestamp", "iso_time", "valid", "valid_utc", "date", "time_utc", "time")
PLACE_AND_TIME = {
    "time": _TIMES,
    **CLOCK,
    "lat": TWEETS.aliases["lat"],
    "lon": TWEETS.aliases["lon"],
}
_TABLES = (ghcnh, global_hourly, lcd, iem_asos)
_LAYOUT = Layout(
    PLACE_AND_TIME
    | {"station": station_list.NAMES}
    | WIND_COLUMNS
    | RAIN_COLUMNS
    | {name: aliases for form in _TABLES for name, aliases in form.COLUMNS.items()},
    ("time", *ghcnh.COLUMNS),
)
_MARKS = {"wnd": global_hourly, "lcd_wind": lcd} | {
    name: form for form in (ghcnh, iem_asos) for name in form.COLUMNS
}


def _pair(value: object) -> object:
    text = ",".join(map(str, value)) if isinstance(value, list) else value
    return text.split(",") if isinstance(text, str) else text


class WeatherOptions(Conventions):
    wind_unit: WindUnit | None = Field(None, description="For a column named just `wind`.")
    rain_unit: RainUnit | None = Field(None, description="For a column named just `rain`.")
    station_at: Annotated[tuple[Latitude, Longitude], BeforeValidator(_pair)] | None = Field(
        None, description="LAT,LON, for the file of one station that does not say."
    )


class Reading(Measured):
    """A station is known by its position. Rain is that of one hour."""

    time: AwareDatetime
    lat: Latitude
    lon: Longitude
    wind_mph: float | None = Field(ge=0, le=300)
    rain_in: float | None = Field(ge=0, le=20)


class _Placing:
    """Gives a position to the rows that only name their station."""

    def __init__(self, listed: StationList, given: tuple[float, float] | None) -> None:
        self._listed, self._given, self._at_given = listed, given, set[str]()

    def __call__(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            if not row.error and "lat" not in row.fields:
                name = str(row.fields.get("station", ""))
                if point := self._find(name) or airport_at(row.fields.get("airport", "")):
                    row.fields |= point
                else:
                    row.error = (
                        f"station {name!r} has no lat and lon; pass --stations FILE, such as "
                        "NOAA's isd-history.csv, or --station-at LAT,LON (over HTTP, station_at)"
                    )
            yield row

    def _find(self, name: str) -> dict[str, float] | None:
        if not self._given:
            return self._listed.find(name)
        self._at_given.add(name)
        if len(self._at_given) > 1:
            raise InvalidInputError("station_at: there are several stations; pass --stations FILE")
        return dict(zip(("lat", "lon"), self._given, strict=True))


def read_weather(
    files: Sequence[InputFile],
    options: WeatherOptions,
    tally: Tally,
    lists: Sequence[InputFile] = (),
) -> list[Reading]:
    """`lists` say where stations are, as does an isd-history.csv beside the weather."""
    folders = {file.path.parent for file in files if file.path}
    beside = [str(path) for folder in folders for path in folder.glob("isd-history*.csv")]
    placed = _Placing(StationList([*files_at(beside, files[0].limits), *lists]), options.station_at)

    def read(file: InputFile, content: Content) -> Iterable[Row]:
        rows = placed(tidy_rows(_rows(file, content, options), options))
        return with_units(rows, options.wind_unit, options.rain_unit)

    weather = [file for file in files if file.name not in beside]
    rows = read_records(weather, read, Reading, tally)
    readings = [row for row in rows if row.wind_mph is not None or row.rain_in is not None]
    if not readings:
        raise InvalidInputError(
            "no row has wind or rain; name those columns like wind_mph and rain_mm"
        )
    return readings


def _rows(file: InputFile, content: Content, options: WeatherOptions) -> Iterable[Row]:
    if isd_lite.holds(list(content.head(MAX_TITLE_LINES))):
        return isd_lite.rows(content.lines(), file.name)
    rest = content.rows(_LAYOUT.choosing(options.chosen))
    first = list(itertools.islice(rest, MAX_TITLE_LINES))
    rows = itertools.chain(first, rest)
    form = next((_MARKS[name] for row in first for name in row.fields if name in _MARKS), None)
    return form.converted(rows, options) if form else rows
