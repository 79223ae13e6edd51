import csv
import io
import json

import pytest

from tests.files import read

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
    return [row.tweet for row in read("\n".join(map(json.dumps, objects))) if not row.notice]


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


def table(*records):
    out = io.StringIO()
    writer = csv.DictWriter(out, list(records[0]))
    writer.writeheader()
    writer.writerows(records)
    return [row.tweet for row in read(out.getvalue())]


def commit(operation, collection="post", **record):
    fields = {"operation": operation, "collection": f"app.bsky.feed.{collection}", "rkey": "r"}
    return {"did": "did:plc:a", "kind": "commit", "commit": fields | {"record": record}}


TOOT = {
    "id": "5",
    "created_at": "2017-09-10T13:10:00.000Z",
    "account": {"id": "7", "acct": "ann@example.org", "following_count": 2},
    "content": '<p>Tom &amp; I<br>saw <a href="#">#<span>Irma</span></a></p><p>&lt;b&gt;</p>',
    "media_attachments": [{"type": "image", "url": "https://example.org/1.png"}],
    "reblog": None,
}


@pytest.mark.parametrize(
    ("post", "notice"),
    [
        (V1, {"delete": {"status": {"id": 9.1e17, "id_str": V1["id_str"]}}}),
        (V1, {"data": {"delete": {"tweet": {"id": V1["id_str"]}}}}),
        (commit("create", text="hi"), commit("delete")),
        ({"event": "update", "payload": json.dumps(TOOT)}, {"event": "delete", "payload": "5"}),
    ],
)
def test_a_delete_notice_removes_its_tweet_and_other_notices_are_skipped(post, notice):
    others = {"limit": {"track": 4}}, {"errors": [{}]}, commit("create", "like"), {"text": "kept"}
    assert len(tweets(post, *others)) == 2
    assert [tweet.text for tweet in tweets(post, *others, notice)] == ["kept"]
    in_array = read(json.dumps([post, *others, notice], indent=1))
    assert [row.tweet.text for row in in_array if row.tweet] == ["kept"]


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


def test_a_version_2_retweet_has_the_originals_text_and_pictures():
    retweet = {"text": "RT @Ann: wh…", "referenced_tweets": [{"type": "retweeted", "id": "1"}]}
    original = {"id": "1", "text": "whole", "attachments": {"media_keys": ["m"]}}
    original["geo"] = {"coordinates": {"coordinates": [-87.6, 41.9]}}
    includes = {"tweets": [original], "media": [{"media_key": "m", "url": "https://x.test/a"}]}
    [tweet] = tweets({"data": retweet, "includes": includes})
    assert (tweet.text, tweet.images, tweet.lat) == ("RT @Ann: whole", ("https://x.test/a",), None)


def test_a_data_frame_of_tweets_saved_as_csv():
    assert table(V1) == tweets(V1)


def test_twarc_csv():
    own = {
        "id": "1",
        "referenced_tweets.retweeted.id": "",
        "retweeted_username": "",
        "text": "two\\nlines",
        "author.username": "bob",
        "author.public_metrics.following_count": "4",
        "geo.coordinates.coordinates": "[-87.6, 41.9]",
        "geo.geo.bbox": "[-87.9, 41.6, -87.5, 42.0]",
    }
    shared = own | {"referenced_tweets.retweeted.id": "9", "retweeted_username": "Ann"}
    first, second = table(own, shared)
    assert (first.text, first.user, first.friends_count) == ("two\nlines", "bob", 4)
    assert (first.lat, first.place_bbox) == (41.9, (-87.9, 41.6, -87.5, 42))
    assert (second.text, second.lat, second.place_bbox) == ("RT @Ann: two\nlines", None, None)


def test_twint_takes_its_time_from_the_id_and_no_point_from_the_search():
    row = {"id": "906867351352246272", "conversation_id": "1", "username": "ann", "tweet": "hi"}
    row |= {"created_at": "2017-09-10 21:10:00 CST", "geo": "41.9,-87.6,5km", "place": ""}
    row |= {"photos": ["https://x.test/a"]}
    plain, placed = table(row, row | {"place": {"type": "Point", "coordinates": [41.9, -87.6]}})
    assert plain.created_at.isoformat() == "2017-09-10T13:10:00+00:00"
    assert (plain.lat, placed.lat, plain.images) == (None, 41.9, ("https://x.test/a",))


@pytest.mark.parametrize(
    ("app", "kind", "lat"),
    [
        ("Instagram", "city", 41.6),
        ("Twitter for iPhone", "poi", 41.6),
        ("Twitter Web App", "city", None),
    ],
)
def test_snscrapes_corner_of_a_place_is_not_a_geotag(app, kind, lat):
    scraped = {"date": "2020-06-30T23:57:02+00:00", "rawContent": "hi", "renderedContent": "h"}
    scraped |= {"user": {"username": "ann", "followersCount": 3}, "sourceLabel": app}
    scraped |= {"coordinates": {"latitude": 41.6, "longitude": -87.9}, "place": {"type": kind}}
    for [tweet] in (tweets(scraped), table(scraped)):
        assert (tweet.text, tweet.user, tweet.followers_count, tweet.lat) == ("hi", "ann", 3, lat)


def test_mastodon():
    toot, boost = tweets(TOOT, TOOT | {"account": {"acct": "bob"}, "content": "", "reblog": TOOT})
    assert (toot.text, toot.friends_count) == ("Tom & I\nsaw #Irma\n\n<b>", 2)
    assert (boost.user, boost.text) == ("bob", f"RT @ann@example.org: {toot.text}")
    assert toot.images == boost.images == ("https://example.org/1.png",)


def test_bluesky_gives_a_post_one_id_in_a_feed_and_in_the_firehose():
    post = {"uri": "at://did:plc:a/app.bsky.feed.post/r", "indexedAt": "2025-03-16T16:09:07Z"}
    post |= {"author": {"handle": "ann.test"}, "record": {"text": "hi", "createdAt": "0000-01-01"}}
    embed = {"images": [{"image": {"ref": {"$link": "cid"}}}]}
    shown, sent = tweets({"feed": [{"post": post}]}, commit("create", text="hi", embed=embed))
    assert (shown.id, shown.user, shown.created_at.year) == (sent.id, "ann.test", 2025)
    assert sent.images == ("https://cdn.bsky.app/img/feed_fullsize/plain/did:plc:a/cid@jpeg",)


def test_a_position_that_geosift_predicted_never_comes_back_as_a_geotag():
    scored = {"text": "hi", "lat": 1, "lon": 2, "geo_score": 3}
    located = {"text": "hi", "lat": 1, "lon": 2, "vote_share": 1, "method": "vote", "precision": ""}
    found = tweets(
        scored | {"location_source": "geotag"},
        scored | {"location_source": "predicted"},
        located,
        located | {"input_lat": 5, "input_lon": 6},
    )
    assert [tweet.lat for tweet in found] == [1, None, None, 5]


@pytest.mark.parametrize(
    ("content", "users"),
    [
        ("user,text\nnull,a\nnan,b\nNA,c\nNULL,d\n\\N,e\n", ["null", "nan", None, None, None]),
        ("user,lat,text\nann,nan,a\nnan,,b\nnull,null,c\n", ["ann", None, None]),
        ("user,user_id,text\nNA,7,a\nNA,NA,b\n", ["NA", None]),
        ('{"text": "a", "user": {"screen_name": "null"}}', ["null"]),
    ],
)
def test_a_handle_is_told_from_a_tables_mark_for_nothing(content, users):
    assert [row.tweet.user for row in read(content)] == users
