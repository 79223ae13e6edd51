"""Where stations are, for the files of weather that name them without saying."""

import functools
import re
from collections.abc import Sequence

import airportsdata
from pydantic import BaseModel

from geosift.tweets.columns import TWEETS, Layout
from geosift.tweets.conventions import Conventions
from geosift.tweets.input_files import InputFile
from geosift.tweets.tables import read_table
from geosift.tweets.tally import Tally
from geosift.tweets.values import Identifier, Latitude, Longitude

NAMES = ("station", "station_id", "stid", "id")
_LAYOUT = Layout(
    {name: (name,) for name in ("usaf", "wban", "icao")}
    | {"station": NAMES, "lat": TWEETS.aliases["lat"], "lon": TWEETS.aliases["lon"]},
    ("lat",),
)
_NO_WBAN = "99999"


class _Listed(BaseModel):
    station: Identifier = ""
    usaf: Identifier = ""
    wban: Identifier = ""
    icao: Identifier = ""
    lat: Latitude | None = None
    lon: Longitude | None = None


class StationList:
    """From NOAA's isd-history.csv, or any table of `station`, `lat` and `lon`."""

    def __init__(self, files: Sequence[InputFile]) -> None:
        self._points: dict[str, dict[str, float]] = {}
        for row in read_table(files, _LAYOUT, _Listed, Conventions(), Tally()):
            if row.lat is not None and row.lon is not None and (row.lat or row.lon):
                wban = row.wban.zfill(5)
                names = [row.station, row.icao, row.usaf and row.usaf.zfill(6) + wban]
                names += [f"WBAN{wban}"] * bool(row.wban and wban != _NO_WBAN)
                point = {"lat": row.lat, "lon": row.lon}
                self._points |= dict.fromkeys(map(_plain, filter(None, names)), point)

    def find(self, station: str) -> dict[str, float] | None:
        name = _plain(station)
        # Airports in the United States often go without their K, and spreadsheets drop zeros.
        spellings = name, f"K{name}", name.zfill(11), f"WBAN{name[-5:]}"
        return next(filter(None, map(self._points.get, spellings)), None) if name else None


def airport_at(code: str) -> dict[str, float] | None:
    found = code and _airports().get(code if len(code) == len("KMIA") else f"K{code}")
    return {"lat": found["lat"], "lon": found["lon"]} if found else None


_airports = functools.cache(airportsdata.load)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).upper()
