"""Wind and rain at the airports around an event, from the Iowa Environmental Mesonet."""

import math
import time
from typing import Any

import airportsdata
import numpy as np
from xxhash import xxh3_64_hexdigest

from geosift.errors import NotFoundError
from geosift.live.sources.fetching import as_file, service
from geosift.live.sources.follower import Follower
from geosift.relevance.geo.weather_files import WeatherOptions, read_weather
from geosift.tweets.tally import Tally
from geosift_indexing import boxes
from geosift_indexing.columns import HOUR
from geosift_indexing.sphere import distance_km

_PATH = "/cgi-bin/request/asos.py"
_FORM = {"data": ["sknt", "p01i"], "latlon": "yes", "tz": "UTC", "format": "onlycomma"}
_ROUTINE_AND_SPECIAL = [3, 4]  # and not the reports of every five minutes
_STATIONS, _FIRST_HOURS, _OVERLAP_HOURS, _MOST_HOURS = 40, 48, 3, 24 * 30


def follow(follower: Follower) -> None:
    """The cursor has the time of the last request, and a digest of its reply."""
    settings = follower.settings
    with service(settings.iem_url, follower) as iem:
        while follower.is_running:
            if not (centre := _centre(follower)):
                raise NotFoundError("the event has no region, placed post or track to look around")
            now = time.time()
            since = follower.cursor.get("time", now - _FIRST_HOURS * HOUR)
            hours = min(math.ceil((now - since) / HOUR) + _OVERLAP_HOURS, _MOST_HOURS)
            asked: dict[str, Any] = {"station": _airports_near(*centre), "hours": hours} | _FORM
            table = iem.get(_PATH, report_type=_ROUTINE_AND_SPECIAL, **asked)
            cursor, readings = {"time": now, "digest": xxh3_64_hexdigest(table)}, []
            if cursor["digest"] != follower.cursor.get("digest") and table.strip().count(b"\n"):
                readings = read_weather([as_file(table, settings)], WeatherOptions(), Tally())
                # The oldest hour is only partly there, and must not replace the whole.
                cut = (now // HOUR - hours) * HOUR
                whole = [each for each in readings if not 0 <= each.time.timestamp() - cut < HOUR]
                follower.event.update(weather=whole, wait=False)
            follower.deliver([], cursor, max((each.time for each in readings), default=None))
            follower.rest(settings.weather_poll_s)


def _centre(follower: Follower) -> tuple[float, float] | None:
    """Of the event's region, or else its posts, or else the storm as last observed."""
    regions, name = follower.space.regions, follower.definition.region
    if name and name in regions.names():
        lat, lon = boxes.centre(np.array([regions.manifest(name).bbox]))
        return float(lat[0]), float(lon[0])
    with follower.event.view() as view:
        lat, lon = view.snapshot.lat, view.snapshot.lon
        if not np.isnan(lat).all():
            return float(np.nanmedian(lat)), float(np.nanmedian(lon))
        return next(((fix.lat, fix.lon) for fix in view.track()[::-1] if not fix.is_forecast), None)


def _airports_near(lat: float, lon: float) -> list[str]:
    """IEM knows those of the contiguous United States without their leading K."""
    airports = [each for each in airportsdata.load("IATA").values() if each["icao"].isalpha()]
    lats, lons = np.array([(each["lat"], each["lon"]) for each in airports]).T
    nearest = distance_km(lats, lons, lat, lon).argsort()[:_STATIONS]
    return [airports[row]["icao"].removeprefix("K") for row in nearest]
