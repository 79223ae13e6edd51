"""The geospatial score."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np

from geosift.relevance.geo.functions import CALM_MPH, TRACE_IN, Function, forcing
from geosift.relevance.geo.stations import Stations
from geosift.relevance.geo.track import Track
from geosift.relevance.scale import Scale, Scaling
from geosift_indexing.columns import HOUR, Columns, Floats

_BLOCK = 2_000
_LEAST_TO_SCALE = 20
# Wind, rain and distance on a calm day and in an eyewall: the scale until there are tweets.
_EXTREMES = np.array([[CALM_MPH, 130], [TRACE_IN, 2], [2_000, 20]])


class WeatherSource(IntEnum):
    STATIONS = 0
    TRACK_WIND = 1  # with rain from stations within reach
    NEAREST_RAIN = 2  # with wind from stations within reach
    TRACK_WIND_NEAREST_RAIN = 3
    TRACK = 4  # no station reported rain in that hour


@dataclass(frozen=True)
class Weather(Columns):
    """At each tweet's own place and hour, and when it peaked there. NaN if unknown."""

    wind_mph: Floats
    rain_in: Floats
    weather_source: Floats
    eye_km: Floats
    storm_wind_mph: Floats
    storm_pressure_mb: Floats
    geo_peak_at: Floats


@dataclass(frozen=True)
class Conditions(Weather):
    peak: Floats  # of the function, over the hours before


@dataclass(frozen=True)
class GeoScorer:
    track: Track | None
    stations: Stations | None
    function: Function
    hours: int
    scale: Scale

    @classmethod
    def unfitted(
        cls, track: Track | None, stations: Stations | None, function: Function | None, hours: int
    ) -> Self:
        function = function or (Function.WIND_RAIN_SQRT if stations else Function.WIND_CBRT)
        return cls(
            track, stations, function, hours, Scale(0, *forcing(function, *_EXTREMES).tolist())
        )

    def fitted(self, lat: Floats, lon: Floats, time: Floats, scaling: Scaling) -> Self:
        peaks = self.conditions(lat, lon, time).peak
        peaks = peaks[~np.isnan(peaks)]
        if len(np.unique(peaks)) < _LEAST_TO_SCALE:
            peaks = np.append(peaks, np.geomspace(self.scale.low, self.scale.high))
        return replace(self, scale=Scale.fit(peaks, scaling))

    def conditions(self, lat: Floats, lon: Floats, time: Floats) -> Conditions:
        table = np.full((8, len(lat)), np.nan)
        if self.track:
            rows = np.flatnonzero(~np.isnan(lat + time))
            rows = rows[np.argsort(time[rows])]
            new_hour = np.flatnonzero(np.diff(time[rows] // HOUR)) + 1
            for block in np.split(rows, np.union1d(new_hour, np.arange(_BLOCK, len(rows), _BLOCK))):
                if block.size:
                    table[:, block] = self._in_one_hour(
                        self.track, lat[block], lon[block], time[block]
                    )
        return Conditions(*table)

    def _in_one_hour(self, track: Track, lat: Floats, lon: Floats, time: Floats) -> list[Floats]:
        back, hour = np.arange(self.hours + 1), time[0] // HOUR
        # The storm's past is the same for the whole hour; only its present is per tweet.
        now = track.seen_from(lat, lon, time)
        past = track.seen_from(lat[:, None], lon[:, None], (hour - back[1:] + 0.5) * HOUR)
        eye_km = np.column_stack([now.eye_km, past.eye_km])
        wind = np.column_stack([now.local_wind_mph, past.local_wind_mph])
        rain, source = wind * np.nan, np.full(len(lat), WeatherSource.TRACK)
        if self.stations:
            local = self.stations.at(lat, lon, hour - back)
            estimated = np.isnan(local.wind_mph)
            wind, rain = np.where(estimated, wind, local.wind_mph), local.rain_in
            is_far = ~local.rain_is_near[:, 0] & ~np.isnan(rain[:, 0])
            source = np.where(
                estimated[:, 0] & np.isnan(rain[:, 0]), source, estimated[:, 0] + 2 * is_far
            )
        values = forcing(self.function, wind, rain, eye_km)
        peak = np.fmax.reduce(values, axis=1)
        peak_at = (hour - (values == peak[:, None]).argmax(axis=1)) * HOUR + 0 * peak
        source = np.where(np.isnan(wind[:, 0]) & np.isnan(rain[:, 0]), np.nan, source)
        return [
            wind[:, 0],
            rain[:, 0],
            source,
            now.eye_km,
            now.max_wind_mph,
            now.pressure_mb,
            peak_at,
            peak,
        ]
