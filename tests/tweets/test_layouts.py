import io
import json
import zipfile
from pathlib import Path

import pytest
from PIL import Image

import geosift
from geosift.relevance.geo.weather_files import WeatherOptions, read_weather
from geosift.relevance.image.thumbnails import thumbnail
from geosift.settings import Settings
from geosift.tweets.input_files import files_at
from geosift.tweets.tally import Tally
from tests.files import CASES

LAYOUTS = Path(__file__).parents[1] / "data" / "layouts"
TEXTS = ["Wasser im Keller, wir brauchen Pumpen", "Der Strom ist wieder da bei uns"]


@pytest.fixture
def read(tmp_path):
    """Gives the tweets of a file or a text, and keeps the notes."""

    def read(given, **reading):
        if isinstance(given, str):
            given, content = tmp_path / "posts.txt", given
            given.write_text(content, "utf-8")
        rows = geosift.Workspace(tmp_path, note=read.notes.append).reader(reading).rows(given, "")
        return [json.loads(row.tweet.model_dump_json()) for row in rows]

    read.notes = []
    return read


def table(header, *rows, delimiter=";"):
    return "".join(f"{delimiter.join(map(str, cells))}\n" for cells in (header.split(), *rows))


@pytest.mark.parametrize(
    "path",
    sorted(set(LAYOUTS.iterdir()) - set(LAYOUTS.glob("*.expected.json"))),
    ids=lambda path: path.stem,
)
def test_each_layout_gives_its_values_with_no_option(read, path):
    expected = json.loads(path.with_suffix(".expected.json").read_text("utf-8"))
    assert [
        {name: tweet[name] for name in wanted}
        for tweet, wanted in zip(read(path), expected, strict=True)
    ] == expected


@pytest.mark.parametrize(
    ("name", "field", "values"),
    [
        ("jetstream-v2.jsonl", "text", ["Our street is flooded"]),
        ("bluesky-profile.jsonl", "followers_count", [900]),
        ("bluesky-profile.jsonl", "verified", [True]),
        ("bluesky-repost.json", "text", ["RT @a.bsky.social: original"]),
        ("bluesky-repost.json", "user", ["b.bsky.social"]),
        ("mastodon-sse.txt", "text", []),
        ("mastodon-hidden-counts.jsonl", "followers_count", [None]),
        *((f"geoparquet-{kind}.parquet", "lon", [-80.19]) for kind in ("geom", "native", "z")),
        ("sms.csv", "user", [f"+1713555010{n}" for n in range(1, 7)]),
    ],
)
def test_networks_and_reports(read, name, field, values):
    assert [tweet[field] for tweet in read(CASES / name)] == values


def test_bluesky_galleries_videos_and_descriptions(read):
    tweets = read(CASES / "bluesky-media.jsonl")
    assert [len(tweet["images"]) for tweet in tweets] == [1, 5, 1, 1, 1]
    assert tweets[-1]["text"] == "Hurricane flooded our street #hurricane"


def test_311_rows_are_month_first_and_a_blank_one_gives_its_kind(read):
    last = read(CASES / "311.csv")[-1]
    assert (last["created_at"], last["text"]) == ("2027-01-05T00:40:00Z", "Flooding")


def test_ghcnh_leaves_out_what_failed_its_checks():
    readings = read_weather(
        files_at([str(CASES / "ghcnh.psv")], Settings()), WeatherOptions(), Tally()
    )
    assert [(each.wind_mph, each.rain_in) for each in readings] == [
        (pytest.approx(44.7, abs=0.1), pytest.approx(1)),
        (None, 0),
    ]


def test_gnip_as_a_table(read):
    header = "id postedTime body actor.preferredUsername actor.id geo.coordinates"
    [tweet] = read(
        table(
            header,
            [
                "tag:x,2005:12",
                "2017-09-13T17:05:21Z",
                "a",
                "ann",
                "id:twitter.com:7",
                "[25.7, -80.1]",
            ],
        )
    )
    assert [tweet[name] for name in ("id", "user", "user_id", "lat")] == ["12", "ann", "7", 25.7]


def test_values_decide_where_names_do_not(read):
    rows = [
        [n, text, f"2021-07-15 0{n}:00", "50,5431", "7,1187", "Ute"] for n, text in enumerate(TEXTS)
    ]
    first, _ = read(table("Nr Nachricht Wann Breite Länge Wer", *rows))
    assert [first[name] for name in ("text", "created_at", "lat", "lon")] == [
        TEXTS[0],
        "2021-07-15T00:00:00Z",
        50.5431,
        7.1187,
    ]
    assert "text=Nachricht" in read.notes[0]
    assert "'Wer' looks like an author" in read.notes[1]


@pytest.mark.parametrize(
    ("header", "cells", "both"),
    [
        ("text A B", ["2021-07-15", "2021-07-16"], "'A' or in 'B'"),
        ("text A B", [50.5431, 7.1187], "lat=A --column lon=B, or --column lat=B"),
    ],
)
def test_two_readings_stop_with_both_named(read, header, cells, both):
    content = table(header, *([text, *cells] for text in TEXTS))
    with pytest.raises(geosift.InvalidInputError, match=both):
        read(content)
    assert len(read(content, column={"created_at": "none", "lat": "none"})) == 2


def test_scores_and_other_times_are_not_mistaken(read):
    [tweet] = read(table("text joy fear closed_on", [TEXTS[0], 0.12345, 0.54321, "2021-07-15"]))
    assert (tweet["lat"], tweet["created_at"]) == (None, None)
    assert "'closed_on' looks like a time" in read.notes[0]


def test_a_text_file_has_a_post_on_each_line(read):
    lines = ["Water in the house, send help", 'He said "go now", and left', "HELP", "Road is shut"]
    assert [tweet["text"] for tweet in read("\n\n".join(lines))] == lines


def test_escapes_stay_outside_their_tools_layouts(read):
    texts = [r"b'\x41'", r"use \x41 or <U+0041>"]
    assert [tweet["text"] for tweet in read(table("id text", *enumerate(texts)))] == texts


def test_every_way_in_tells_the_columns(client, tmp_path):
    content = table("Nr Nachricht Wer", *([n, text, "Ute"] for n, text in enumerate(TEXTS)))
    reply = client.post("/v1/convert", content=content)
    assert (reply.headers["x-geosift-columns"], reply.headers["x-geosift-unused"]) == (
        "text=Nachricht",
        "Wer=an+author",
    )
    shown = client.post("/v1/preview?column=user=Wer", content=content).json()
    assert (shown["tweets"][0]["user"], list(shown["samples"])) == (
        "Ute",
        ["Nr", "Nachricht", "Wer"],
    )
    unreadable = client.post("/v1/preview", content="a,b\n1,2\n").json()
    assert (unreadable["samples"], "no column" in unreadable["error"]) == (
        {"a": "1", "b": "2"},
        True,
    )
    zipped = client.post(
        "/v1/preview", content=(LAYOUTS / "academictwitter.zip").read_bytes()
    ).json()
    assert zipped["tweets"][0]["user"] == "marlo_quenby"


def test_a_zip_bomb_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("posts.csv", "text\n" + "\n" * 2**22)
    with pytest.raises(geosift.TooLargeError, match="GEOSIFT_MAX_UNPACKED_MB"):
        files_at([str(tmp_path / "bomb.zip")], Settings(max_unpacked_mb=1))


def test_a_phones_heic_photo():
    red, *others = Image.open(
        io.BytesIO(thumbnail((CASES / "red.heic").read_bytes(), Settings()))
    ).getpixel((9, 9))
    assert red > 200 > 50 > max(others)
