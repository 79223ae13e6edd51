import bz2
import gzip
import io
import json
import lzma
import struct
import zipfile
from datetime import UTC, date, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from geosift.errors import InvalidInputError
from geosift.tweets import times
from geosift.tweets.conventions import Conventions
from geosift.tweets.reading import read_tweets
from geosift.tweets.record import Tweet
from geosift.tweets.tally import Tally
from tests.files import read, source, workbook

CLEAN = """id,user,created_at,lat,lon,text
919505987303886849,ann,2017-09-13T13:10:00Z,25.5,-80.25,Olé pier
"""
TWEET = Tweet(
    id="919505987303886849",
    user="ann",
    created_at=datetime(2017, 9, 13, 13, 10, tzinfo=UTC),
    lat=25.5,
    lon=-80.25,
    text="Olé pier",
)
FLAT = TWEET.model_dump_json(exclude_defaults=True)


ROW = TWEET.model_dump(exclude_defaults=True)
POINT = {"type": "Point", "coordinates": [-80.25, 25.5]}
UNPLACED = {key: value for key, value in json.loads(FLAT).items() if key not in ("lat", "lon")}
FEATURE = {"type": "Feature", "id": 0, "geometry": POINT, "properties": UNPLACED}
SHEET = [list(ROW), list((ROW | {"created_at": datetime(2017, 9, 13, 13, 10)}).values())]


def parquet(record):
    out = io.BytesIO()
    pq.write_table(pa.Table.from_pylist([record]), out)
    return out.getvalue()


def with_point(name, cell):
    return CLEAN.replace("lat,lon", name).replace("25.5,-80.25", cell)


SAVED_AS = {
    "clean": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "byte-order mark": "\ufeff" + CLEAN,
    "UTF-16": CLEAN.encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "title and blank rows": f"Export\n\n{CLEAN},,,,,\n\n",
    "other names": CLEAN.replace("id,user", "Tweet ID,screen_name").replace(",lon", ",Lng"),
    "spreadsheet date": CLEAN.replace("2017-09-13T13:10:00Z", "9/13/2017 13:10"),
    "date and time apart": CLEAN.replace("created_at", "date,time").replace("T13:10:00Z", ",13:10"),
    "zone": CLEAN.replace("13:10:00Z", "09:10:00-04:00"),
    "Unix time": CLEAN.replace("2017-09-13T13:10:00Z", "1505308200"),
    "JSON Lines": FLAT + "\n\n",
    "JSON array": json.dumps([json.loads(FLAT)], indent=2),
    "numeric id": FLAT.replace('"919505987303886849"', "919505987303886849"),
    "quoted id": CLEAN.replace("919505987303886849", "'919505987303886849'"),
    "full-width digits": CLEAN.replace("25.5", "２５．５"),
    "JSON Lines with commas": FLAT + ",\n",
    "bzip2": bz2.compress(FLAT.encode()),
    "xz": lzma.compress(CLEAN.encode("utf-16")),
    "Twitter's date": CLEAN.replace("2017-09-13T13:10:00Z", "Wed Sep 13 13:10:00 +0000 2017"),
    "named zone": CLEAN.replace("T13:10:00Z", " 09:10 EDT"),
    "browser's date": CLEAN.replace("2017-09-13T13:10:00Z", "Sep 13 2017 09:10:00 GMT-0400"),
    "compact date": CLEAN.replace("2017-09-13T13:10:00Z", "201709131310"),
    "workbook": workbook([["Notes"]], [["Export"], [], *SHEET, [None] * 6]),
    "Parquet": parquet(ROW | {"id": 919505987303886849}),
    "GeoParquet": parquet(UNPLACED | {"geometry": struct.pack("<BIdd", 1, 1, -80.25, 25.5)}),
    "GeoJSON": json.dumps({"type": "FeatureCollection", "crs": {}, "features": [FEATURE]}),
    "GeoJSON, sorted": json.dumps({"features": [FEATURE], "type": "FeatureCollection"}, indent=1),
    "GeoJSON lines": json.dumps(FEATURE),
    "WKT": with_point("geometry", "POINT (-80.25 25.5)"),
    "a pair": with_point("LatLng", '"(25.5, -80.25)"'),
    "an object in a cell": with_point("coordinates", f'"{POINT}"'),
    "dotted names": with_point("geo.coordinates", '"[25.5, -80.25]"'),
    "our own page": f'{{"total": 1, "tweets": [{FLAT}]}}',
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_as_people_save_it_gives_the_same_tweet(content):
    assert [row.tweet for row in read(content)] == [TWEET]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("2,bob,,141.9,12,hi", "line 3: lat: 141.9 is not between -90 and 90; are latitude and"),
        ("2,bob,,-87.6,41.9,hi", "line 3: lat: -87.6 is in Antarctica; are latitude and"),
        ("2,bob,2017-09-13 08:00 CST,,,hi", "line 3: created_at: CST is not one known zone; pass"),
        ("2,bob,,nope,12,hi", "line 3: lat: "),
        ("2,bob,,12,,hi", "line 3: lon: missing"),
        ("2,bob,soon,,,hi", "line 3: created_at: 'soon' is not a time"),
        ("2,bob,,,,hi, there", "line 3: 7 cells under 6 columns"),
        ('2,bob,,,,"never closed', "line 3: a quote is misplaced"),
        ("2,bob,,,," + "x" * 25_001, "line 3: text: "),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_row_names_its_line_and_spares_the_rest(line, problem):
    good, bad = read(f"{CLEAN}{line}\n")
    assert good.tweet == TWEET
    assert bad.problem.startswith(problem)


@pytest.mark.parametrize("line", ["{oops", "[1]", '{"text": 5}', "{}", "[" * 10_000])
def test_a_bad_json_line_spares_the_rest(line):
    first, bad, last = read(f"{FLAT}\n{line}\n{FLAT}\n")
    assert first.tweet == last.tweet == TWEET
    assert bad.problem.startswith("line 2")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "the file is empty"),
        ("a,b\n1,2\n", "no column is named full_text or text"),
        ("text,text\na,b\n", "more than one column is named 'text'"),
        (with_point("coordinates", '"[25.5, 40]"'), "--column lat_lon=coordinates"),
        (workbook([["a", "b"]]), "the first line is 'a, b'"),
        (workbook(SHEET[:1]), "it holds no rows"),
        (workbook(SHEET)[:-30], "the workbook is damaged"),
        (parquet(ROW)[:-30], "the Parquet file is damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "save it as plain .xlsx"),
        ("id,text\n", "it holds no rows"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged or cut short"),
        (CLEAN.replace("2017-09-13T13:10:00Z", "03/04/2017"), "--day-first or --month-first"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_an_unusable_file_says_why(content, message):
    with pytest.raises(InvalidInputError, match=message):
        read(content)


def test_a_named_encoding_is_used():
    assert read(CLEAN.encode("cp1252"), encoding="windows-1252")[0].tweet == TWEET


def test_a_later_date_shows_which_number_is_the_day():
    rows = read("created_at,text\n03/04/2017,a\n13/04/2017,b\n")
    assert [row.tweet.created_at.month for row in rows] == [4, 4]


@pytest.mark.parametrize("point", ["0,0", ",", "NA,NaN"])
def test_blank_and_zero_coordinates_are_no_location(point):
    assert read(f"lat,lon,text\n{point},hi\n")[0].tweet.lat is None


@pytest.mark.parametrize("count", ['"1,234"', "1.234", "1 234", "1234.0", "1234.000"])
def test_counts_may_be_grouped(count):
    assert read(f"followers,text\n{count},hi\n")[0].tweet.followers_count == 1234


def test_a_stream_joined_in_mid_line_loses_only_that_line():
    assert [row.tweet for row in read(f"{FLAT[40:]}\n{FLAT}\n")] == [None, TWEET]


def test_an_empty_error_column_does_not_hide_a_rows_own_fault():
    _, bad = read("created_at,text,error\n,hi,\nsoon,,\n")
    assert "'soon' is not a time" in bad.error


def test_rounded_ids_do_not_merge_tweets():
    first, second = read("id,text\n9.06E+17,one\n9.06E+17,two\n")
    assert first.tweet.key != second.tweet.key


def test_a_workbooks_numeric_ids_count_as_damaged():
    rows = read(workbook([["id", "text"], [919505987303886849, "a"], [919505987303886850, "b"]]))
    assert [row.tweet.has_damaged_id for row in rows] == [True, True]


def test_columns_are_chosen_by_name_position_or_path():
    renamed = CLEAN.replace("text", "Body").replace("user", "text")
    assert read(renamed, column=["text=body", "user=text"])[0].tweet == TWEET
    positions = [f"{name}={at}" for at, name in enumerate(ROW, start=1)]
    bare = CLEAN.partition("\n")[2]
    for content in (bare, bare.replace(",", ";"), CLEAN, workbook(SHEET[1:])):
        assert [row.tweet for row in read(content, column=positions)] == [TWEET]
    assert read('{"doc": {"body": "hi"}}', column=["text=doc.body"])[0].tweet.text == "hi"
    for choice, cause in (
        ("txt=a", "no field 'txt'"),
        ("user=who", "lacks one of the columns who"),
    ):
        with pytest.raises(InvalidInputError, match=cause):
            read(CLEAN, column=[choice])


@pytest.mark.parametrize(
    ("column", "time", "zone"),
    [
        ("date", "2017-09-13 09:10", "America/New_York"),
        ("date", "2017-09-13 18:40", "+05:30"),
        ("date", "2017-09-13 14:10 BST", "Europe/London"),
        ("date", "2017-09-13T13:10Z", "Asia/Tokyo"),
        ("date", "1505308200", "Asia/Tokyo"),
        ("date_utc", "2017-09-13 13:10", "Asia/Tokyo"),
    ],
)
def test_a_time_zone_places_only_the_times_that_have_none(column, time, zone):
    [row] = read(f"{column},text\n{time},hi\n", timezone=zone)
    assert row.tweet.created_at == TWEET.created_at


def test_an_unclosed_quote_costs_only_its_own_row():
    rows = read('id,text\n1,"open\n2,plain\n3,"two\nlines"\n4,"Hi" she said\n')
    assert [row.tweet and row.tweet.text for row in rows] == [
        None,
        "plain",
        "two\nlines",
        '"Hi" she said',
    ]
    assert [row.where for row in rows] == ["line 2", "line 3", "line 4", "line 6"]


@pytest.mark.parametrize(
    "content",
    [
        "text,lat,lon,user\nfirst,1,2,ann\nsecond,25.5,-8",
        '{"text": "first"}\n{"text": "sec',
        '[\n{"text": "first"},\n{"text": "sec',
        gzip.compress(b'{"text": "first"}\n{"text": "%s"}' % (b"ab" * 200_000))[:-30],
    ],
    ids=["CSV", "JSON Lines", "JSON", "gzip"],
)
def test_a_file_cut_short_gives_its_good_rows(content):
    good, bad = read(content)
    assert (good.tweet.text, bad.tweet) == ("first", None)


def test_convert_reads_folders_zips_and_pipes_and_says_what_it_left(fresh, tmp_path):
    folder = tmp_path / "export"
    (folder / "b").mkdir(parents=True)
    (folder / "a.csv.gz").write_text(CLEAN + "2,bob,soon,,,hi\n")  # a browser has unpacked it
    (folder / "b" / "c.xlsx").write_bytes(workbook(SHEET))
    (folder / "README.txt").write_text("About")
    (folder / ".hidden.csv").write_text(CLEAN)
    with zipfile.ZipFile(tmp_path / "archive.zip", "w") as archive:
        archive.writestr("data/tweets.js", f'window.YTD.tweets.part0 = [{{"tweet": {FLAT}}}]')
        archive.writestr("data/like.js", 'window.YTD.like.part0 = [{"text": "not mine"}]')
    done = fresh.attempt("convert", folder, tmp_path / "archive.zip", "-", stdin=FLAT)
    records = list(map(json.loads, done.stdout.splitlines()))
    assert [r["id"] for r in records] == [TWEET.id, None, *[TWEET.id] * 3]
    assert records[1]["error"].startswith("line 3: created_at")
    for note in ("skipped", "README.txt", "1 of 5 rows could not be read", "4 tweets"):
        assert note in done.stderr


@pytest.mark.parametrize(
    ("table", "zone", "is_told"),
    [
        ("text,date\na,9/13/2017 6:56 PM", None, True),
        ("text,date,time\na,2017-09-13,18:56", None, True),
        ("text,date\na,9/13/2017 6:56 PM", "UTC", False),
        ("text,date_utc\na,2017-09-13 18:56", None, False),
        ("text,date\na,2017-09-13T18:56-04:00", None, False),
        ("text,date\na,1505328960", None, False),
        ("text,date\na,2017-09-13", None, False),
    ],
)
def test_times_that_are_only_taken_to_be_utc_get_a_note(table, zone, is_told):
    [row] = read_tweets([source(table)], Conventions(timezone=zone), tally := Tally())
    assert row.tweet.created_at.date() == date(2017, 9, 13)
    assert any("--timezone" in note for note in tally.notes()) == is_told


@pytest.mark.parametrize("written", ["01/07/2027", "07/01/2027"])
def test_of_two_readings_of_a_date_the_one_in_the_future_is_ruled_out(written, monkeypatch):
    class Today(datetime):
        @classmethod
        def now(cls, zone):
            return datetime(2027, 1, 8, tzinfo=zone)

    monkeypatch.setattr(times, "datetime", Today)
    [row] = read(f"text,date\na,{written}")
    assert row.tweet.created_at.date() == date(2027, 1, 7)
    with pytest.raises(InvalidInputError, match="either way round"):
        read(f"text,date\na,{written}\nb,{written.replace('2027', '2028')}")
