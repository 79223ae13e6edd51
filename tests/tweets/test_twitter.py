import json

from app.tweets.json_rows import read_json_lines
from app.tweets.parsing import parse_rows

RING = [[[-87.9, 41.6], [-87.9, 42.0], [-87.5, 42.0], [-87.5, 41.6]]]
V1 = {
    "id": 9.1e17,
    "id_str": "919505987303886849",
    "created_at": "Sun Sep 10 13:10:00 +0000 2017",
    "text": "cut…",
    "extended_tweet": {"full_text": "the whole text"},
    "user": {"id_str": "7", "screen_name": "Ann", "followers_count": 3},
    "geo": {"coordinates": [41.9, -87.6]},
    "coordinates": {"coordinates": [-87.6, 41.9]},
    "place": {"bounding_box": {"coordinates": RING}},
}


def tweets(*objects):
    return [row.tweet for row in parse_rows(read_json_lines(map(json.dumps, objects)))]


def test_version_1():
    [tweet] = tweets(V1)
    assert (tweet.id, tweet.user, tweet.user_id) == ("919505987303886849", "Ann", "7")
    assert (tweet.lat, tweet.lon, tweet.text) == (41.9, -87.6, "the whole text")
    assert tweet.created_at.isoformat() == "2017-09-10T13:10:00+00:00"


def test_the_older_geo_field_has_latitude_first():
    [tweet] = tweets(V1 | {"coordinates": None})
    assert (tweet.lat, tweet.lon) == (41.9, -87.6)


def test_a_place_is_a_box_and_never_a_geotag():
    [tweet] = tweets(V1 | {"coordinates": None, "geo": None})
    assert (tweet.lat, tweet.place_bbox) == (None, (-87.9, 41.6, -87.5, 42.0))


def test_a_retweet_has_the_full_text_but_not_the_originals_location():
    [tweet] = tweets({"text": "RT @Ann: the wh…", "retweeted_status": V1})
    assert (tweet.text, tweet.is_retweet) == ("RT @Ann: the whole text", True)
    assert tweet.lat is tweet.place_bbox is None


def test_a_streams_notices_are_not_tweets():
    assert tweets({"delete": {"status": {"id": 1}}}, {"limit": {"track": 4}}) == []


def test_a_version_2_page():
    exact = {"id": "1", "text": "a", "author_id": "7"}
    exact["geo"] = {"coordinates": {"type": "Point", "coordinates": [-87.6, 41.9]}}
    placed = {"id": "2", "text": "b…", "note_tweet": {"text": "long"}, "geo": {"place_id": "p"}}
    includes = {
        "users": [{"id": "7", "username": "Ann"}],
        "places": [{"id": "p", "geo": {"bbox": [-87.9, 41.6, -87.5, 42.0]}}],
    }
    first, second = tweets({"data": [exact, placed], "includes": includes})
    assert (first.user, first.user_id, first.lat, first.lon) == ("Ann", "7", 41.9, -87.6)
    assert (second.text, second.lat, second.place_bbox) == ("long", None, (-87.9, 41.6, -87.5, 42))
