import random
import string
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from benchmarks.harness import wait_until
from geosift.demo.storm import TERMS, synthetic_track, synthetic_weather
from geosift.errors import ConflictError, NotFoundError, UnreadableDataError
from geosift.events.catalog import Events
from geosift.events.definition import Definition
from geosift.events.fit import Learnt
from geosift.events.reading.exporting import Export
from geosift.events.reading.filters import Listing
from geosift.events.storage.schema import metadata
from geosift.tweets.record import Tweet
from tests.events.conftest import PLAIN
from tests.files import CASES, lines, read, read_track, read_weather
from tests.samples import BAKERY, HARBOUR, STORM, add, listed, village


@pytest.mark.embedded_only
def test_the_migrations_give_the_schema(event):
    with event.database.reading() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), metadata)
    assert [each for each in differences if not each[1].name.startswith("words")] == []


def test_an_event_works_from_its_first_tweet_and_without_a_track(event):
    add(event, [Tweet(text="Odessa is here")])
    [tweet] = listed(event, filter="related")
    assert (tweet["geo_score"], tweet["user_score"], tweet["image_score"]) == (None, None, 0)
    assert tweet["unscored"] == {"geo": "no_track", "user": "no_followers_count"}


def test_tweets_are_upserted_by_id_or_by_content(event):
    add(
        event,
        [Tweet(id="1", text="first words"), Tweet(id="1", text="old words"), Tweet(text="no id")],
    )
    assert len(listed(event, q="old")) == 1
    result = add(
        event, [Tweet(id="1", text="hurricane"), Tweet(text="no id"), Tweet(id="2", text="x")]
    )
    assert (result.added, result.updated) == (1, 2)
    assert [(t["text"], t["text_score"]) for t in listed(event)] == [
        ("hurricane", 100),
        ("no id", 0),
        ("x", 0),
    ]
    assert listed(event, q="old") == []


def test_it_refits_as_it_doubles_and_scores_hold_still_between(event):
    add(event, STORM[:400])
    before = listed(event)
    add(event, STORM[400:700])
    assert (event.overview().fitted_tweets, listed(event)[:400]) == (400, before)
    add(event, STORM[700:800])
    assert event.overview().fitted_tweets == 800


def test_a_track_and_weather_that_come_late_rescore_the_tweets(event):
    add(event, STORM[600:700])
    event.update(track=synthetic_track())
    from_track = listed(event, location_source="geotag")
    event.update(weather=synthetic_weather())
    from_stations = listed(event, location_source="geotag")
    assert {t["weather_source"] for t in from_track} == {"track"}
    assert {t["weather_source"] for t in from_stations} == {"stations"}
    assert [t["geo_score"] for t in from_track] != [t["geo_score"] for t in from_stations]


def test_a_reader_keeps_its_snapshot_through_a_refit_and_a_stale_cursor_is_refused(event):
    add(event, STORM[:200])
    before, by_score, by_time = (
        listed(event),
        Listing(sort="-text_score", limit=5),
        Listing(limit=5),
    )
    with event.view() as view:
        cursors = [view.page(wanted)["next"] for wanted in (by_score, by_time)]
        event.update(track=synthetic_track())
        assert listed(event) != before
        assert list(Export(view, Listing(sort="arrival"))) == before
    with event.view() as view:
        assert len(view.page(by_time, cursors[1])["tweets"]) == 5
        with pytest.raises(ConflictError, match="rescored"):
            view.page(by_score, cursors[0])


def test_writers_side_by_side_lose_nothing(event, fresh):
    def write(start):
        own = Events(fresh.settings).open("e")
        for at in range(start, 600, 60):
            add(own, STORM[at : at + 20])
            assert STORM[at].id in {tweet["id"] for tweet in listed(own)}

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, (0, 20, 40)))
    assert len(listed(event)) == 600


def test_a_mark_sets_the_score_and_survives_an_update(event):
    add(event, [Tweet(id="1", text="hurricane cocktail")])
    assert event.label({"1": {"": False}, "2": {"": True}}) == ["2"]
    add(event, [Tweet(id="1", text="hurricane cocktails")])
    assert [(t["label"], t["text_score"]) for t in listed(event)] == [(False, 0)]
    event.label({"1": {"": None}})
    assert [(t["label"], t["text_score"]) for t in listed(event)] == [(None, 100)]


def test_the_original_is_the_earliest_that_is_not_a_retweet(event):
    add(
        event,
        [
            Tweet(id="rt", user="b", text="RT @A: power is out"),
            Tweet(id="own", user="a", text="power is out"),
        ],
    )
    assert [tweet["duplicate_of"] for tweet in listed(event)] == ["own", None]


def test_short_reports_without_authors_are_not_copies(event):
    add(event, [Tweet(id=key, text="power is out") for key in "ab"])
    assert len(listed(event, duplicates=False)) == 2


def test_an_event_stops_using_what_its_region_has_forgotten(events, regions):
    regions.build("village", village())
    event = events.create("e", PLAIN.model_copy(update={"region": "village"}))
    add(event, [Tweet(id="before", user="villager1", text="good morning")])
    regions.forget("village", [], ["villager1"])
    add(event, [Tweet(id="after", user="villager1", text="good evening")])
    assert [tweet["location_source"] for tweet in listed(event)] == ["predicted", None]


def test_names_that_differ_only_in_case_or_at_the_end_are_different_events(events):
    names = ["E", "a-b", "a_b", "e", "x" * 63 + "1", "x" * 63 + "2"]
    for name in names:
        add(events.create(name, PLAIN), [Tweet(text=name)])
    assert [listed(events.open(name))[0]["text"] for name in events.names()] == names


def test_odd_values_are_stored_and_found(event):
    noise = "".join(random.Random(0).choices(string.ascii_letters, k=9_000))
    odd = Tweet(id="a\0%s", text=f"\0 Café #Flooding the_end {noise}", images=[f"https://{noise}"])
    add(event, [odd, Tweet(text="other", followers_count=2**52)])
    [found] = listed(event, q="cafe FLOODS the end")
    assert (found["id"], found["text"]) == (odd.id, odd.text)
    assert found["unscored"]["image"] == "not_allowed"
    assert listed(event, q="other")[0]["followers_count"] == 2**52


def test_positions_join_the_two_papers(events, regions):
    regions.build("village", village())
    town, state = (-5.6, 50.0, -5.4, 50.2), (-6.0, 50.0, 1.0, 55.0)
    cases = [
        ({"lat": 1, "lon": 2, "place_bbox": town}, "geotag", (1, 2)),
        ({"user": "villager1", "text": "good morning"}, "predicted", HARBOUR),
        ({"user": "stranger"}, None, (None, None)),
        ({"place_bbox": town}, "predicted", BAKERY),
        ({"place_bbox": state, "text": "hello"}, None, (None, None)),
        ({"place_bbox": (10, 20, 10.2, 20.2), "user": "villager1"}, "place", (20.1, 10.1)),
        ({"user": "villager1", "is_retweet": True}, None, (None, None)),
    ]
    event = events.create("e", PLAIN.model_copy(update={"region": "village"}))
    add(
        event,
        [
            Tweet(**{"id": str(n), "text": "sourdough bakery"} | case[0])
            for n, case in enumerate(cases)
        ],
    )
    found = listed(event)
    assert [(t["location_source"], (t["lat"], t["lon"])) for t in found] == [
        case[1:] for case in cases
    ]
    assert found[5]["radius_km"] == pytest.approx(15.3, abs=0.1)
    event.update(PLAIN.model_copy(update={"region": "village", "assume_local": True}))
    assert listed(event)[2]["location_source"] == "predicted"


def test_a_refit_never_writes_to_a_new_event_of_the_same_name(events, event, fresh, monkeypatch):
    def replace_the_event_then_learn(*arguments):
        monkeypatch.undo()
        others = Events(fresh.settings)
        others.delete("e")
        others.create("e", Definition(terms=["quake"], text_model="word2vec"))
        return Learnt.of(*arguments)

    add(event, STORM[:40])
    monkeypatch.setattr(Learnt, "of", replace_the_event_then_learn)
    with pytest.raises(NotFoundError, match="deleted meanwhile"):
        event.refit()
    add(events.open("e"), [Tweet(text="quake")])
    assert [tweet["text_score"] for tweet in listed(events.open("e"))] == [100]


def test_a_failed_creation_leaves_nothing(events, event):
    with pytest.raises(NotFoundError, match="region"):
        events.create("other", PLAIN.model_copy(update={"region": "absent"}))
    with pytest.raises(ConflictError):
        events.create("e", PLAIN)
    assert events.names() == ["e"]


def test_a_newer_event_gets_a_message(event, fresh):
    with event.database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = 'future'")
    with pytest.raises(UnreadableDataError, match="newer geosift"):
        Events(fresh.settings).open("e")


@pytest.mark.embedded_only
def test_a_damaged_event_gets_a_message(event, fresh):
    (fresh.home / "events" / "e.db").write_bytes(b"torn" * 2000)
    with pytest.raises(UnreadableDataError, match="damaged"):
        listed(event)


def test_new_weather_gives_the_scores_that_a_full_refit_would(events):
    event = events.create("e", PLAIN, synthetic_track())
    add(event, STORM)
    before = listed(event)
    event.update(weather=synthetic_weather())
    rescored = listed(event)
    event.refit()
    assert before != rescored == listed(event)


def test_what_a_killed_add_stored_is_listed_with_no_repair(fresh, events, monkeypatch):
    for name in "ab":
        event = events.create(name, PLAIN)
        monkeypatch.setattr(event, "settle", lambda **_: None)
        add(event, STORM[:100])
    assert len(fresh.run("event", "export", "a").splitlines()) == 100
    with fresh.serving() as client:
        assert client.get("/v1/events/b/tweets").json()["hint"].endswith("being scored.")
        wait_until(lambda: client.get("/v1/events/b/tweets").json()["total"] == 100)


@pytest.mark.parametrize("model", ["word2vec", "semantic"])
def test_no_one_tweet_stops_an_event(events, tagger, model):
    event, chance = events.create("e", Definition(terms=TERMS, text_model=model)), random.Random(0)
    pieces = [
        *"&#;@<>\"'\\%_…\u0301\u200d\ud83d٣²ß水 \n",
        "RT @a: ",
        "http",
        "<![",
        "flood",
        "9" * 4_400,
    ]
    texts = ["&#" + "9" * 4_400, "#" + "a" * 20_000, "@a " * 8_000, "water " * 4_000]
    texts += ["".join(chance.choices(pieces, k=5)) for _ in range(150)]
    times = ["1840-01-01", "2199-01-01", None]
    posts = [
        {"text": text, "created_at": chance.choice(times), "lat": 90, "lon": 180} for text in texts
    ]
    posts += [{"content": text, "account": {"acct": text[:9]}, "reblog": None} for text in texts]
    result = event.add([read(lines(*posts))])
    event.update(track=synthetic_track())
    add(event, [Tweet(id="after", text="odessa")])
    assert (result.rejected, len(listed(event))) == (0, result.added + 1)


def test_a_later_reading_corrects_its_hour_and_isd_lite_means_the_same_hour(events):
    def wind_after(content, name=""):
        event.update(weather=read_weather(content, name, station_at="25.788,-80.317"))
        return [(tweet["wind_mph"], tweet["rain_in"]) for tweet in listed(event)]

    event = events.create(
        "e", PLAIN, read_track("time,lat,lon\n2017-09-10,24,-81\n2017-09-11,27,-82\n")
    )
    add(event, [Tweet(text="a", created_at="2017-09-10T12:55Z", lat=25.788, lon=-80.317)])
    assert wind_after((CASES / "722020-12839-2017").read_bytes()) == [(44.7, 1)]
    assert wind_after((CASES / "iem-same-report.csv").read_bytes()) == [(44.9, 1)]
    assert wind_after("time,wind_mph\n2017-09-10T12:56,20\n2017-09-10T12:20,25\n") == [(25, 1)]


def test_a_fix_without_radii_takes_them_from_those_around_it(events):
    event = events.create("e", PLAIN, read_track((CASES / "atcf-missing-radii.dat").read_bytes()))
    with event.view() as view:
        assert view.track()[1].radii_km[::4] == pytest.approx([358.05, 179.03, 89.51], abs=0.01)
