import gzip
import json
from datetime import UTC, datetime

import pytest

from app.errors import InvalidInputError
from app.tweets.reading import Conventions, Tally, read_files
from app.tweets.record import Tweet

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


@pytest.fixture
def read(tmp_path):
    def read(content, **conventions):
        path = tmp_path / "tweets"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_files([str(path)], Conventions(**conventions), Tally()))

    return read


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
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_as_people_save_it_gives_the_same_tweet(read, content):
    assert [row.tweet for row in read(content)] == [TWEET]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("2,bob,,141.9,12,hi", "line 3: lat: 141.9 is not between -90 and 90; are latitude and"),
        ("2,bob,,nope,12,hi", "line 3: lat: "),
        ("2,bob,,12,,hi", "line 3: lon: missing"),
        ("2,bob,soon,,,hi", "line 3: created_at: 'soon' is not a time"),
        ("2,bob,,,,hi, there", "line 3: 7 cells under 6 columns"),
        ('2,bob,,,,"never closed', "line 3: a quote is misplaced"),
        ("2,bob,,,," + "x" * 25_001, "line 3: text: "),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_row_names_its_line_and_spares_the_rest(read, line, problem):
    good, bad = read(f"{CLEAN}{line}\n")
    assert good.tweet == TWEET
    assert bad.problem.startswith(problem)


@pytest.mark.parametrize("line", ["{oops", "[1]", '{"text": 5}', "{}", "[" * 10_000])
def test_a_bad_json_line_spares_the_rest(read, line):
    first, bad, last = read(f"{FLAT}\n{line}\n{FLAT}\n")
    assert first.tweet == last.tweet == TWEET
    assert bad.problem.startswith("line 2")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "the file is empty"),
        ("a,b\n1,2\n", "no column is named full_text or text"),
        ("text,text\na,b\n", "more than one column is named 'text'"),
        ("id,text\n", "it holds no tweets"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged or cut short"),
        (CLEAN.replace("2017-09-13T13:10:00Z", "03/04/2017"), "--day-first or --month-first"),
    ],
)
def test_an_unusable_file_says_why(read, content, message):
    with pytest.raises(InvalidInputError, match=message):
        read(content)


def test_a_named_encoding_is_used(read):
    assert read(CLEAN.encode("cp1252"), encoding="windows-1252")[0].tweet == TWEET


def test_a_later_date_shows_which_number_is_the_day(read):
    rows = read("created_at,text\n03/04/2017,a\n13/04/2017,b\n")
    assert [row.tweet.created_at.month for row in rows] == [4, 4]


@pytest.mark.parametrize("point", ["0,0", ",", "NA,NaN"])
def test_blank_and_zero_coordinates_are_no_location(read, point):
    assert read(f"lat,lon,text\n{point},hi\n")[0].tweet.lat is None


def test_rounded_ids_do_not_merge_tweets(read):
    first, second = read("id,text\n9.06E+17,one\n9.06E+17,two\n")
    assert first.tweet.key != second.tweet.key
