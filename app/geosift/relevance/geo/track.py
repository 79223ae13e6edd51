"""A storm's track, and the wind that it implies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import AwareDatetime, BaseModel, BeforeValidator, Field

from geosift.relevance.geo.units import MPH_PER
from geosift.tweets.values import Decimal, Latitude, Longitude
from geosift_indexing.columns import Floats
from geosift_indexing.sphere import distance_km

RADII_KNOTS = (34, 50, 64)
_EYEWALL_KM = 30
_OVER_LAND = 0.65  # a track gives the strongest wind over open water; stations measure less


def _ungrouped(value: object) -> object:
    return re.sub(r"^1[,.\s](?=\d{3})", "1", value) if isinstance(value, str) else value


Millibars = Annotated[Decimal, Field(ge=800, le=1100), BeforeValidator(_ungrouped)]


class Fix(BaseModel):
    """The storm at one moment."""

    time: AwareDatetime
    lat: Latitude
    lon: Longitude
    wind_mph: float | None = Field(None, ge=0, le=300)
    pressure_mb: Millibars | None = None
    radii_km: list[float] = Field([0] * 12, description="Of 34, 50 and 64 knots: NE, SE, SW, NW.")
    is_forecast: bool = False


def with_radii(fixes: Sequence[Fix]) -> list[Fix]:
    """Fills in, from the fixes around them in time, the radii that fixes lack.

    Files write 0 for those. A storm that has a wind has it somewhere, so four zeros give it away.
    """
    time, mph = (
        np.array([(fix.time.timestamp(), fix.wind_mph) for fix in fixes], float).reshape(-1, 2).T
    )
    radii = np.array([fix.radii_km for fix in fixes], float).reshape(-1, len(RADII_KNOTS), 4)
    for knots, quadrants in zip(RADII_KNOTS, radii.swapaxes(0, 1), strict=True):
        is_missing = ~quadrants.any(axis=1) & ~(mph < knots * MPH_PER["kt"])
        for km in quadrants.T if quadrants.any() else ():
            km[is_missing] = np.interp(time[is_missing], time[~is_missing], km[~is_missing])
    filled = zip(fixes, radii.reshape(-1, 12).tolist(), strict=True)
    return [fix.model_copy(update={"radii_km": km}) for fix, km in filled]


@dataclass(frozen=True)
class Storm:
    """The storm as seen from some places and times. NaN outside the track's time."""

    eye_km: Floats
    max_wind_mph: Floats
    pressure_mb: Floats
    local_wind_mph: Floats


@dataclass(frozen=True)
class Track:
    time: Floats
    values: Floats  # rows of latitude, longitude, wind, pressure, then the twelve radii

    @classmethod
    def of(cls, fixes: Sequence[Fix]) -> Self:
        ordered = sorted({fix.time.timestamp(): fix for fix in fixes}.items())
        rows = [(f.lat, f.lon, f.wind_mph, f.pressure_mb, *f.radii_km) for _, f in ordered]
        values = np.array(rows, float).T
        values[1] = np.unwrap(values[1], period=360)
        return cls(np.array([time for time, _ in ordered]), values)

    def seen_from(self, lat: Floats, lon: Floats, time: Floats) -> Storm:
        eye_lat, eye_lon, wind, pressure = (self._at(time, row) for row in self.values[:4])
        km = distance_km(lat, lon, eye_lat, eye_lon)
        north, east = lat >= eye_lat, (lon - eye_lon) % 360 < 180
        quadrant = np.where(north, np.where(east, 0, 3), np.where(east, 1, 2))
        radii = [
            np.choose(quadrant, [self._at(time, row) for row in rows])
            for rows in self.values[4:].reshape(3, 4, -1)
        ]
        return Storm(km, wind, pressure, _OVER_LAND * wind_at(km, wind, radii))

    def _at(self, time: Floats, values: Floats) -> Floats:
        known = ~np.isnan(values)
        if not known.any():
            return time * np.nan
        return np.interp(time, self.time[known], values[known], left=np.nan, right=np.nan)


def wind_at(km: Floats, max_mph: Floats, radii_km: Sequence[Floats]) -> Floats:
    """Full strength out to the eyewall, then a power law through each radius that is given."""
    km = np.maximum(km, _EYEWALL_KM)
    inner_km, inner_mph = np.full(km.shape, float(_EYEWALL_KM)), max_mph
    wind = np.full(km.shape, np.nan)
    for knots, radius in reversed(list(zip(RADII_KNOTS, radii_km, strict=True))):
        mph = knots * MPH_PER["kt"]
        given = (radius > inner_km) & (mph <= inner_mph)
        along = np.log(km / inner_km) / np.log(np.where(given, radius / inner_km, 2))
        between = given & (km <= radius) & np.isnan(wind)
        wind[between] = (inner_mph * (mph / np.maximum(inner_mph, 1)) ** along.clip(0, 1))[between]
        inner_km, inner_mph = np.where(given, radius, inner_km), np.where(given, mph, inner_mph)
    return np.where(np.isnan(wind), inner_mph * (inner_km / km) ** 0.6, wind)
