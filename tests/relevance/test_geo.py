from datetime import UTC, datetime

import numpy as np
import pytest

from geosift.errors import InvalidInputError
from geosift.relevance.geo.functions import Function, forcing
from geosift.relevance.geo.scorer import GeoScorer, WeatherSource
from geosift.relevance.geo.stations import Stations, inverse_distance_weighting
from geosift.relevance.geo.track import Track, wind_at
from geosift.relevance.scale import Scale, Scaling
from geosift_indexing.columns import HOUR
from tests.files import read_track, read_weather

RADII = "120, 120, 120, 60,   60, 60, 60, 30,   30, 30, 30, 0"
HURDAT2 = f"""AL012030,  ODESSA,  2,
20300601, 0000,  , HU, 25.0N,  80.0W, 100,  950, {RADII}, -999
20300603, 0000, L, HU, 29.0N,  80.0W,  80, -999, {RADII}
"""
START = datetime(2030, 6, 1, tzinfo=UTC).timestamp()
TRACK = Track.of(read_track(HURDAT2))


def at(lat, lon, hour, readings=(), hours=0):
    stations = Stations.of(np.array(readings, float)) if readings else None
    scorer = GeoScorer.unfitted(TRACK, stations, None, hours)
    found = scorer.conditions(*np.array([[lat], [lon], [START + hour * HOUR]], float))
    return {name: value[0] for name, value in vars(found).items()} | {
        "score": scorer.scale(found.peak)[0]
    }


def test_equation_1():
    values, km = np.array([[10, 10], [40, np.nan]]), np.array([[1.0, 2], [0, 5]])
    assert inverse_distance_weighting(values, km) == pytest.approx(
        np.array([[16, 10], [10, 10]]), 1e-4
    )


def test_the_nine_functions():
    values = [forcing(function, 48, 2, 64) for function in Function]
    assert values == pytest.approx([1.5, 1 / 32, 0.75, 12, 0.25, 6, 24, 0.5, 12])


def test_the_three_scalings():
    values = np.array([1.0, 10, 100])
    assert Scale.fit(values, Scaling.MIN_MAX)(values) == pytest.approx([0, 100 / 11, 100])
    assert Scale.fit(values, Scaling.LOG)(np.array([0.1, 10, 1e4])) == pytest.approx([0, 50, 100])
    squares = np.random.default_rng(0).normal(10, 2, 5000) ** 2
    assert Scale.fit(squares, Scaling.BOX_COX).power == pytest.approx(0.5, abs=0.1)


def test_the_track_is_interpolated():
    found = at(27, -80, 24)
    assert (found["eye_km"], found["storm_wind_mph"]) == pytest.approx((0, 90 * 1.150779), abs=0.01)
    assert 0 < found["score"] <= 100


def test_a_track_may_cross_the_antimeridian():
    table = "time,lat,lon\n2030-06-01,-17,179\n2030-06-03,-17,-179\n"
    seen = Track.of(read_track(table)).seen_from(*np.array([[-17], [180], [START + 24 * HOUR]]))
    assert seen.eye_km == pytest.approx([0], abs=0.01)


def test_wind_passes_through_the_radii_and_falls_with_distance():
    km = np.array([0, 30, 60, 120, 240, 1000.0])
    wind = wind_at(km, np.full(6, 120.0), [np.full(6, radius) for radius in (240.0, 120.0, 60.0)])
    assert wind[:5] == pytest.approx([120, 120, 73.65, 57.54, 39.13], abs=0.01)
    assert 0 < wind[5] < 20


def test_each_quadrant_has_its_own_radii():
    assert at(26, -79, 0)["wind_mph"] > 1.2 * at(26, -81, 0)["wind_mph"]


def test_a_dry_hour_in_a_gale_is_not_nothing():
    assert at(25.5, -80, 0.5, [(25.5, -80, START, 100, 0)])["score"] > 40


def test_the_aftermath_keeps_the_peak_of_the_past_hours():
    readings = [(25.2, -80, START + h * HOUR, *((90, 1) if h == 2 else (4, 0))) for h in range(48)]
    hourly, lasting = (at(25.2, -80, 40, readings, hours) for hours in (0, 48))
    assert hourly["score"] < 25 < 90 < lasting["score"]
    assert (lasting["wind_mph"], lasting["geo_peak_at"]) == (4, START + 2 * HOUR)


def test_a_time_outside_the_track_has_no_score():
    assert np.isnan([at(25, -80, -1, hours=48)["score"], at(29, -80, 50)["score"]]).all()
    assert at(29, -80, 50, hours=48)["score"] > 0


def test_beyond_the_stations_reach_wind_comes_from_the_track_and_rain_from_the_nearest():
    readings = [(25, -80, START - HOUR, 5, 0), (27, -80, START, 7, 0.3), (28, -80, START, 9, 0.9)]
    far, near = at(25, -80, 0, readings), at(27.1, -80, 0, readings)
    assert (far["weather_source"], far["rain_in"]) == (WeatherSource.TRACK_WIND_NEAREST_RAIN, 0.3)
    assert far["wind_mph"] == at(25, -80, 0)["wind_mph"] > 60
    assert (near["weather_source"], round(near["wind_mph"])) == (WeatherSource.STATIONS, 7)


def test_one_storm_is_picked_from_many():
    basin = HURDAT2 + HURDAT2.replace("2030", "2031")
    for name in ("AL012031", "odessa 2031"):
        assert read_track(basin, name)[0].time.year == 2031
    with pytest.raises(InvalidInputError, match="2 such storms"):
        read_track(basin, "Odessa")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HURDAT2.replace("0N", "0 north"), "line 2"),
        ("time,lat,lon\n2030-06-01,1,2\n", "two times"),
    ],
)
def test_a_bad_track_says_why(content, message):
    with pytest.raises(InvalidInputError, match=message):
        read_track(content)


@pytest.mark.parametrize(
    ("columns", "cells", "units"),
    [
        ("wind_mph,rain_in", "22.369,1", {}),
        ("Wind speed (m/s),Rain (mm)", "10,25.4", {}),
        ("wind_kt,precip_mm", "19.438,25.4", {}),
        ("wind,rain", "36,25.4", {"wind_unit": "kmh", "rain_unit": "mm"}),
    ],
)
def test_units_come_from_names_or_options(columns, cells, units):
    [row] = read_weather(f"time,lat,lon,{columns}\n2030-06-01,1,2,{cells}\n", **units)
    assert (row.wind_mph, row.rain_in) == pytest.approx((22.369, 1), abs=0.001)


@pytest.mark.parametrize(
    ("columns", "cells", "message"),
    [
        ("wind", "10", "line 2: wind: the unit is not stated"),
        ("wind_ms", "gale", "line 2: wind: 'gale' is not a number"),
        ("wind_ms", "999.9", "line 2: wind_mph"),
        ("wind_ms", "-9999", "no row has wind or rain"),
    ],
)
def test_bad_weather_says_why(columns, cells, message):
    with pytest.raises(InvalidInputError, match=message):
        read_weather(f"time,lat,lon,{columns}\n2030-06-01,1,2,{cells}\n")


def test_a_table_as_a_spreadsheet_saves_it():
    table = 'Date,Time,Lat,Lon,Pressure (mb)\n6/13/2030,6:00,1,2,"1,001"\n6/13/2030,18:00,1,3,999\n'
    fixes = read_track(table)
    assert [(fix.time.hour, fix.pressure_mb) for fix in fixes] == [(6, 1001), (18, 999)]
