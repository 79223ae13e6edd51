import gzip
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geosift.errors import InvalidInputError
from tests.files import read_track, read_weather, workbook

NOON = datetime(2030, 6, 1, 12, tzinfo=UTC)
RADII = [f"USA_R{knots}_{side}" for knots in (34, 50, 64) for side in ("NE", "SE", "SW", "NW")]
FIXES = st.lists(
    st.tuples(
        st.integers(-600, 600),
        st.integers(-1799, 1799),
        st.integers(15, 160),
        st.lists(st.integers(0, 400), min_size=12, max_size=12),
    ),
    min_size=2,
    max_size=4,
)


def sided(tenths, letters, scale=1):
    return f"{abs(tenths) / scale:g}{letters[tenths < 0]}"


def hurdat2(fixes):
    return "AL012030, ODESSA, 2,\n" + "".join(
        f"20300601, {hour:02}30,  , HU, {sided(lat, 'NS', 10)}, {sided(lon, 'EW', 10)}, {knots}, "
        f"-999, {', '.join(map(str, radii))}, -999\n"
        for hour, (lat, lon, knots, radii) in enumerate(fixes)
    )


def atcf(fixes):
    return "".join(
        f"AL, 01, 20300601{hour:02}, 30, {technique}, 0, {sided(lat, 'NS')}, {sided(lon, 'EW')}, "
        f"{knots}, 0, HU, {speed}, NEQ, {', '.join(map(str, radii[4 * at : 4 * at + 4]))}, "
        f"{'0, ' * 10}{'ODESSA' if hour else 'INVEST'},\n"
        for hour, (lat, lon, knots, radii) in enumerate(fixes)
        for at, speed in enumerate((34, 50, 64))
        for technique in ("BEST", "OFCL")
    )


def ibtracs(fixes):
    header = f"SID,SEASON,NAME,ISO_TIME,LAT,LON,WMO_WIND,USA_WIND,USA_PRES,{','.join(RADII)}\n"
    return f"{header} ,Year, , ,degrees_north,degrees_east,kts,kts,mb\n" + "".join(
        f"{sid},2030,{name},2030-06-01 {hour:02}:30:00,{lat / 10},{lon % 3600 / 10},1,{knots}, ,"
        f"{','.join(str(radius or ' ') for radius in radii)}\n"
        for sid, name in (("2030A", "ODESSA"), ("2030B", "OTHER"))
        for hour, (lat, lon, knots, radii) in enumerate(fixes)
    )


@pytest.mark.parametrize("written", [hurdat2, atcf, ibtracs])
@given(FIXES)
def test_every_format_gives_the_same_track(written, fixes):
    track = read_track(written(fixes), "Odessa 2030", timezone="Asia/Tokyo")
    assert [(f.time, f.pressure_mb) for f in track] == [
        (NOON.replace(hour=hour, minute=30), None) for hour in range(len(fixes))
    ]
    for fix, (lat, lon, knots, radii) in zip(track, fixes, strict=True):
        expected = [lat / 10, lon / 10, knots * 1.150779, *(1.852 * radius for radius in radii)]
        assert [fix.lat, fix.lon, fix.wind_mph, *fix.radii_km] == pytest.approx(expected)


@pytest.mark.parametrize("written", [hurdat2, atcf])
def test_a_bad_row_of_a_track_spares_the_rest(written):
    assert len(read_track(written([(1, 2, 30, [0] * 12)] * 3) + "AL, 01, 20300")) == 3


@pytest.mark.parametrize("written", [hurdat2, atcf])
def test_a_track_survives_a_spreadsheet(written):
    text = written([(1, 2, 30, [9] * 12)] * 3)
    assert read_track(text.replace(",", ";")) == read_track(text)


def test_several_storms_are_never_joined():
    with pytest.raises(InvalidInputError, match="2030A ODESSA, 2030B OTHER; pick one"):
        read_track(ibtracs([(1, 2, 30, [0] * 12)] * 2))
    with pytest.raises(InvalidInputError, match="several places at once"):
        read_track("time,lat,lon\n2030-06-01,1,2\n2030-06-02,1,3\n2030-06-01,9,9\n2030-06-02,9,8\n")


HISTORY = "USAF,WBAN,STATION NAME,ICAO,LAT,LON\n012345,00007,HERE,KXYZ,+25.500,-080.25\n"
ISD_LITE = """2030 06 01 13   233   150 10212   110   100     4   254 -9999
2030 06 01 14   233   150 10212   110 -9999     4 -9999    30
"""
LCD = """\
STATION,DATE,REPORT_TYPE,HourlyPrecipitation,HourlyStationPressure,HourlyWindSpeed,REM,REPORT_TYPE
01234500007,2030-06-01T07:00:00,FM-15,{},MET METAR KXYZ 011200Z,FM-15
01234500007,2030-06-01T23:59:00,SOD,,,,,SOD
"""
GLOBAL_HOURLY = """STATION,DATE,LATITUDE,LONGITUDE,WND,AA1,AA2
1,2030-06-01T12:00:00,25.5,-80.25,"190,1,N,0100,1","06,0999,9,1","01,0254,9,1"
1,2030-06-01T13:00:00,25.5,-80.25,"190,1,N,0100,3","01,9999,2,9",
"""
IEM = """#DEBUG: Format Typ
station,valid,sknt,p01i
XYZ,2030-06-01 12:00,19.44,1.00
XYZ,2030-06-01 13:00,M,M
"""
WEATHER = {
    "ISD-Lite": gzip.compress(ISD_LITE.encode()),
    "global-hourly": GLOBAL_HOURLY,
    "LCD": LCD.format("1.00s,29.9,22.37"),
    "LCD, metric": LCD.format("25.4,1012.5,10"),
    "IEM": IEM,
    "workbook": workbook(
        [["station", "Date", "wind_ms", "rain_mm"], ["KXYZ", NOON.replace(tzinfo=None), 10, 25.4]]
    ),
}


@pytest.mark.parametrize("content", WEATHER.values(), ids=WEATHER)
def test_every_format_gives_the_same_weather(content):
    [reading] = read_weather(content, "012345-00007-2030.gz", [HISTORY])
    assert NOON <= reading.time < NOON.replace(hour=13)
    assert (reading.lat, reading.lon) == (25.5, -80.25)
    assert (reading.wind_mph, reading.rain_in) == pytest.approx((22.37, 1), abs=0.01)


def test_a_trace_is_no_rain_and_neither_is_an_airport_abroad_reporting_any():
    assert read_weather(ISD_LITE.replace("254", " -1"), station_at="1,2")[0].rain_in == 0
    [miami], [schiphol] = (
        read_weather(IEM.replace("XYZ", code).replace("1.00", "T")) for code in ("MIA", "EHAM")
    )
    assert (round(miami.lat), miami.rain_in, round(schiphol.lat), schiphol.rain_in) == (
        26,
        0,
        52,
        None,
    )


def test_lcd_is_in_standard_time_all_year():
    unmarked = LCD.format("1,29.9,2").replace("011200Z", "")
    assert read_weather(unmarked, "", [HISTORY], timezone="America/New_York")[0].time == NOON
    with pytest.raises(InvalidInputError, match="pass --timezone"):
        read_weather(unmarked, "", [HISTORY])


def test_a_station_is_never_placed_by_guessing():
    with pytest.raises(InvalidInputError, match="--stations FILE"):
        read_weather(ISD_LITE)
    with pytest.raises(InvalidInputError, match="several stations"):
        read_weather(IEM.replace("XYZ", "ABC", 1), station_at="1,2")
