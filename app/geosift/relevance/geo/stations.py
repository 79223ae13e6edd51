"""Stations' wind and rain, carried to other places."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from geosift_indexing.columns import HOUR, Floats, Mask
from geosift_indexing.sphere import distance_km

REACH_KM = 100
_POWER = 2
_AT_THE_STATION_KM = 0.01


def inverse_distance_weighting(values: Floats, km: Floats) -> Floats:
    """Equation 1, from values (stations, hours) and distances (places, stations).

    A station whose value is NaN is left out of that hour.
    """
    weights, reporting = np.maximum(km, _AT_THE_STATION_KM) ** -_POWER, ~np.isnan(values)
    total = weights @ reporting
    return weights @ np.nan_to_num(values) / np.where(total > 0, total, np.nan)


@dataclass(frozen=True)
class Local:
    """Arrays of (places, hours). Wind is NaN where no station within reach reported it."""

    wind_mph: Floats
    rain_in: Floats
    rain_is_near: Mask


@dataclass(frozen=True)
class Stations:
    points: Floats  # (stations, 2)
    hours: Floats  # since 1970; only those with a reading
    wind_mph: Floats  # (stations, hours + 1); the last column is NaN, for every other hour
    rain_in: Floats

    @classmethod
    def of(cls, readings: Floats) -> Self:
        """From rows of latitude, longitude, time, wind and rain. An hour keeps its highest."""
        points, station = np.unique(readings[:, :2], axis=0, return_inverse=True)
        hours, hour = np.unique(readings[:, 2] // HOUR, return_inverse=True)
        tables = np.full((2, len(points), len(hours) + 1), np.nan)
        for table, values in zip(tables, readings[:, 3:].T, strict=True):
            np.fmax.at(table, (station, hour), values)
        return cls(points, hours, tables[0], tables[1])

    def at(self, lat: Floats, lon: Floats, hours: Floats) -> Local:
        """Beyond reach, rain is that of the nearest station that reported any."""
        found = np.searchsorted(self.hours, hours)
        columns = np.where(self.hours.take(found, mode="clip") == hours, found, -1)
        wind, rain = self.wind_mph[:, columns], self.rain_in[:, columns]
        km = distance_km(lat[:, None], lon[:, None], *self.points.T)
        wind_is_near, rain_is_near = ((km <= REACH_KM) @ ~np.isnan(each) for each in (wind, rain))
        nearest = np.full(rain_is_near.shape, np.nan)
        for station in km.argsort(axis=1).T:
            if not np.isnan(nearest[:, ~np.isnan(rain).all(axis=0)]).any():
                break
            nearest = np.where(np.isnan(nearest), rain[station], nearest)
        return Local(
            np.where(wind_is_near, inverse_distance_weighting(wind, km), np.nan),
            np.where(rain_is_near, inverse_distance_weighting(rain, km), nearest),
            rain_is_near,
        )
