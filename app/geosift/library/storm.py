"""Reading the track and the weather that a caller names."""

from typing import Any, TypedDict

from geosift.errors import InvalidInputError, validated
from geosift.library.inputs import File, Files, Reader
from geosift.relevance.geo import track_files, weather_files
from geosift.relevance.geo.track import Fix


class StormFiles(TypedDict, total=False):
    track: File
    storm: str  # in a file of many: an id, or name and year
    weather: Files
    stations: Files
    station_at: tuple[float, float] | str
    wind_unit: str
    rain_unit: str


def read_storm(reader: Reader, given: StormFiles) -> tuple[list[Fix], list[weather_files.Reading]]:
    def options(*names: str) -> dict[str, Any]:
        return reader.conventions.model_dump() | {name: given.get(name) for name in names}

    if given.get("storm") and not given.get("track"):
        raise InvalidInputError("storm: it picks from a track's file, so give that too")
    track, weather = [], []
    with reader.tallying() as tally:
        if path := given.get("track"):
            of_track = validated(track_files.TrackOptions, options("storm", "wind_unit"))
            track = track_files.read_track(reader.files(path), of_track, tally)
        if paths := given.get("weather"):
            of_weather = validated(
                weather_files.WeatherOptions, options("wind_unit", "rain_unit", "station_at")
            )
            lists = reader.files(given.get("stations", ()))
            weather = weather_files.read_weather(reader.files(paths), of_weather, tally, lists)
    return track, weather
