"""A tweet that comes again loses nothing, and two tweets never become one."""

import itertools
import json
from datetime import UTC, datetime

import pytest

from geosift.errors import InvalidInputError
from geosift.tweets.record import Tweet
from geosift.tweets.writing import WRITERS
from tests.events.conftest import PLAIN
from tests.files import CASES, lines
from tests.samples import STORM, add, listed, village

WHOLE = {"id": "t", "text": "Roof gone, and the rain is coming in", "user": "ann", "user_id": "7"}
WHOLE |= {"created_at": "2020-01-01T00:00:00Z", "lat": 1, "lon": 2, "followers_count": 5}
WHOLE |= {"verified": True, "images": ["https://x.test/a.jpg"], "place_bbox": [1, 0, 3, 2]}


def values(event, name):
    return [tweet[name] for tweet in listed(event)]


@pytest.mark.parametrize(
    "again",
    [
        lines({"id": "t", "text": WHOLE["text"]}),
        lines({"id": "t", "text": WHOLE["text"], "lat": None, "user": None, "images": []}),
        lines({"id": "t", "text": "Roof gone, and the ra… https://t.co/a"}),
        f'id,user,lat,lon,text\nt,,,,"{WHOLE["text"]}"\n',
    ],
)
def test_what_a_row_does_not_say_stays(event, send, again):
    send(lines(WHOLE))
    before = listed(event)
    assert (send(again).updated, listed(event)) == (1, before)


def test_rows_of_one_file_add_up(event, send):
    send(lines(WHOLE, {"id": "t", "text": "Safe now", "followers_count": 6}))
    [tweet] = listed(event)
    assert (tweet["text"], tweet["followers_count"], tweet["lat"]) == ("Safe now", 6, 1)


def test_an_edit_replaces_and_an_older_file_does_not_undo_it(event, send):
    for name in ("picture", "picture-2", "picture"):
        send(f"mastodon-edit-removes-{name}.jsonl")
    [tweet] = listed(event)
    assert (tweet["text"], tweet["images"]) == ("hurricane picture removed", [])
    assert (tweet["image_score"], event.overview().pictures) == (0, {})


@pytest.mark.parametrize("more", ["", ",ann", ",,2020-01-01"])
def test_files_whose_ids_are_row_numbers_keep_their_own_tweets(event, send, more):
    files = [f"id,text,user,date\n1,{name} one{more}\n2,{name} two{more}\n" for name in "abc"]
    assert [send(content).added for content in files * 2] == [2, 2, 2, 0, 0, 0]
    assert values(event, "text") == [f"{name} {n}" for name in "abc" for n in ("one", "two")]
    assert values(event, "id")[:2] == ["1", "2"]

    event.forget(["1"], [])
    assert [(r.added, r.withheld) for r in map(send, files)] == [(0, 1), (0, 0), (0, 0)]


def test_one_id_with_another_author_or_time_is_another_tweet(event, send):
    others = [
        {"user": "bob", "user_id": "8"},
        {"user": None, "user_id": None, "created_at": "2021-01-01"},
    ]
    for number, other in enumerate([{}, *others] * 2):
        send(lines(WHOLE | other | {"text": f"report {number % 3}"}))
    assert values(event, "user") == ["ann", "bob", None]


def test_a_region_keeps_the_tweets_of_two_numbered_files(regions):
    def numbered(tweets):
        return [tweet.model_copy(update={"id": str(n)}) for n, tweet in enumerate(tweets)]

    regions.build("r", numbered(village()[:15]))
    assert regions.add("r", numbered(village()[15:])).manifest.tweets == 30
    bare = [
        Tweet(**t.model_dump(include={"id", "text", "lat", "lon"}))
        for t in numbered(village()[15:])
    ]
    manifest = regions.add("r", bare).manifest
    assert (manifest.tweets, manifest.last_tweet_at) == (30, village()[-1].created_at)


def test_mastodons_ids_belong_to_their_servers(event, send):
    send("mastodon-two-servers.jsonl")
    assert values(event, "user") == ["ann@one.example", "bob@two.example"]
    assert event.forget([], ["ann"]) == 1
    assert values(event, "user") == ["bob@two.example"]


def test_a_name_that_two_servers_have_is_not_forgotten_by_guessing(event, send):
    send((CASES / "mastodon-two-servers.jsonl").read_text().replace("bob", "ann"))
    with pytest.raises(InvalidInputError, match=r"ann@one\.example, ann@two\.example"):
        event.forget([], ["ann"])


def test_a_mastodon_notice_deletes_only_mastodons_post(event, send):
    send("mastodon-two-servers.jsonl")
    send(lines({"id": "115000000000099999", "text": "from another network"}))
    assert send(lines({"event": "delete", "payload": "115000000000099999"})).deleted == 1
    assert send("mastodon-two-servers.jsonl").withheld == 2
    assert values(event, "user") == ["bob@two.example", None]


def test_a_post_is_never_newer_than_when_it_was_first_seen(event, send):
    send("bluesky-dates.jsonl")
    assert {time[:16] for time in values(event, "created_at")} == {"2026-10-09T12:00"}

    start, early = datetime.now(UTC).timestamp(), lines({"text": "a", "created_at": "2099-01-01"})
    send(early)
    first_seen = values(event, "created_at")[4:]
    assert start - 1 < datetime.fromisoformat(*first_seen).timestamp() < start + 60
    send(early)
    assert values(event, "created_at")[4:] == first_seen


def test_every_format_carries_an_event_whole(fresh, events, event, tmp_path):
    odd = ["=1+1", "'=x", "a\r\nb\rc", " padded ", "NA", "", "007", "_x000D_", "\x07 😀"]
    names = itertools.cycle(["null", "nan", "NA", "None", "007", "-a"])
    add(event, [Tweet(text=text, user=next(names)) for text in odd] + STORM[:400])
    add(event, [Tweet(**WHOLE | {"edited_at": "2020-01-02T00:00:00.5Z"})])
    on_centroid = {"lat": 25.7877, "lon": -80.2241, "text": "Just posted a photo @ Miami, Florida"}
    add(event, [Tweet(id=f"c{n}", user=f"u{n}", **on_centroid) for n in range(30)])
    event.label({"t": {"": True}, "c0": {"ann": False}})
    event.refit()
    expected = {tweet["id"]: tweet for tweet in listed(event)}
    assert (expected["c0"]["location_source"], expected["c0"]["label"]) == ("place", False)

    for ending in WRITERS:
        copy = events.create(ending[1:], PLAIN)
        fresh.run("event", "export", "e", "-o", tmp_path / f"e{ending}")
        fresh.run("event", "add", copy.name, tmp_path / f"e{ending}")
        assert {tweet["id"]: tweet for tweet in listed(copy)} == expected, ending


def test_an_export_of_format_1_keeps_its_centroids(event, send):
    row = {"text": "a", "lat": 1, "lon": 2, "location_source": "place", "geo_score": None}
    send(json.dumps([row | {"radius_km": 10.0}, row | {"text": "b", "radius_km": 3.2}]))
    assert values(event, "lat") == [1, None]
