"""Maps in regions and events. These run on OpenSearch and PostgreSQL too."""

import base64
import re

import pytest
import shapely

from benchmarks.harness import wait_until
from geosift.errors import InvalidInputError
from tests import samples
from tests.places import county

HELP = "we are trapped at 1100 Tidewater Rd"


def test_a_map_alone_builds_a_region_and_tweets_can_follow(space, tmp_path):
    streets, addresses = county.files(tmp_path)
    region = space.build_region("r", places=[streets])
    with pytest.raises(InvalidInputError, match="has only a map"):
        region.locate(HELP, method="vote")
    region.add(places=[addresses, streets])
    region.add(samples.village())
    assert (region.manifest.map.streets, region.manifest.map.addresses) == (12, 3)

    # The typo is mended through the index, which each version writes anew.
    found = region.locate({"text": "at 1100 Tidewaterr Rd", "user": "Villager0"}, explain=True)
    assert county.blocks_from((0, 10), found.lat, found.lon) < 0.1
    assert found.explanation["place"]["name"] == "1100 Tidewater Road"
    at_home = region.locate({"text": "warm sourdough", "user": "Villager0"})
    assert samples.km_from(samples.BAKERY, dict(at_home)) < 0.1
    assert region.locate(HELP, method="vote").lat is None

    region.forget(users=[f"Villager{number}" for number in range(6)])
    assert region.manifest.ranked is None
    assert region.locate(HELP).lat == found.lat


def test_the_command_and_the_route_take_maps_beside_tweets(fresh, tmp_path):
    streets, addresses = county.files(tmp_path)
    (tweets := tmp_path / "posts.csv").write_text("text\nno geotag here")
    said = fresh.run(
        "region", "build", "a", "--places", streets, addresses, tweets, "--credit", "CC0"
    )
    assert "12 streets, 3 addresses" in said
    assert "1 skipped for lack of an exact geotag" in said
    assert "Map: CC0" in fresh.run("region", "show", "a")
    with fresh.serving() as client:
        form = [("places", (path.name, path.read_bytes())) for path in (streets, addresses)]
        job = f"/v1/jobs/{client.put('/v1/regions/b', files=form).json()['id']}"
        wait_until(lambda: client.get(job).json()["state"] not in ("queued", "running"))
        a, b = (client.post(f"/v1/geolocate?region={name}", json={"text": HELP}) for name in "ab")
    assert a.json()["lat"] == 50
    assert a.json() | {"region": "b"} == b.json()


def test_in_an_event_a_report_lies_where_it_says_it_is(space, tmp_path):
    space.build_region("r", samples.village(), places=county.files(tmp_path))
    event = space.create_event("e", terms=["flood"], region="r", text_model="word2vec")
    (table := tmp_path / "311.csv").write_text(
        "id,Incident Address,Description\n311,1100 TIDEWATER RD,Water entering home"
    )
    event.add(table)
    lat, lon = county.at(0, 10)
    event.add(
        [
            {"id": "stranger", "text": HELP},
            {"id": "known", "text": HELP, "user": "Villager0"},
            {"id": "elsewhere", "text": HELP, "lat": 50.3, "lon": -5.3},
            {"id": "there", "text": HELP, "lat": lat + 0.0005, "lon": lon},
            {"id": "unmapped", "text": "sourdough at 700 Juniper Blvd", "user": "Villager0"},
            {"id": "usual", "text": "warm sourdough", "user": "Villager0"},
        ]
    )
    found = {tweet.id: tweet for tweet in event.tweets()}
    assert {key: tweet.location_source for key, tweet in found.items()} == dict.fromkeys(
        ["311", "stranger", "known", "elsewhere"], "mention"
    ) | {"there": "geotag", "unmapped": None, "usual": "predicted"}
    assert (found["elsewhere"].lat, found["elsewhere"].input_lat) == (lat, 50.3)
    assert (found["unmapped"].mention, found["unmapped"].mention_lat) == ("700 Juniper Blvd", None)
    assert len(event.tweets(near=[lat, lon], within_km=0.2, location_source="mention")) == 4


def test_an_event_keeps_mentions_with_no_region_and_places_them_once_it_has_a_map(space, tmp_path):
    event = space.create_event("e", terms=["flood"], text_model="word2vec")
    event.add([{"text": HELP}])
    [tweet] = event.tweets()
    assert (tweet.mention, tweet.mention_kind, tweet.lat) == ("1100 Tidewater Rd", "address", None)
    region = space.build_region("r", samples.village())
    event.update(region="r")
    region.add(places=county.files(tmp_path))
    assert event.tweets()[0].lat == 50


def test_a_school_is_not_taken_for_one_without_its_direction(space, tmp_path):
    names = ["The Wrenfield School", "South Wrenfield", "West Wrenfield HS"]
    shapes = [(name, shapely.Point(county.at(30 * n, 0)[::-1])) for n, name in enumerate(names)]
    region = space.build_region("r", places=[county.geojson(tmp_path, shapes)])
    south, west, east = region.locate(
        [f"People trapped at {side} Wrenfield High School" for side in ("South", "West", "East")]
    )
    assert county.blocks_from((30, 0), south.lat, south.lon) < 1
    assert county.blocks_from((60, 0), west.lat, west.lon) < 1
    assert east.lat is None


def test_what_would_leave_addresses_unplaced_is_told(space, notes, tmp_path):
    def told(words):
        return sum(words in note for note in notes)

    space.create_event("early", terms=["flood"], text_model="word2vec")
    space.build_region("whole", places=county.files(tmp_path))
    space.create_event("mapped", terms=["flood"], text_model="word2vec", region="whole")
    assert (told("no house numbers"), told("has no map")) == (0, 0)
    space.build_region("streets", places=[county.geojson(tmp_path)])
    space.create_event("bare", terms=["flood"], text_model="word2vec")
    assert (told("no house numbers"), told("event update bare --region streets")) == (1, 1)


def test_a_briefing_has_streets_and_local_times(space, tmp_path, tagger):
    area = ("CEDAR_PARK", shapely.Point(county.at(0, 10)[::-1]).buffer(0.006))
    streets = county.geojson(tmp_path, [*county.SHAPES, area])
    space.build_region("r", places=[streets, county.address_table(tmp_path)])
    event = space.create_event("e", terms=["flood"], region="r")
    event.add({"text": f"{HELP}, send a boat", "created_at": "2017-08-27T23:56Z"})
    facts = event.briefing(page := tmp_path / "page.html", timezone="America/Chicago")
    assert [each.name for each in facts.by_area] == ["Cedar Park"]
    assert "2017-08-27 18:56 CDT" in page.read_text()
    picture = base64.b64decode(re.search(r"base64,([^\"]+)", page.read_text())[1]).decode()
    assert re.search(r'd="M-?\d+ 210 -?\d+ 210 ', picture)  # Tidewater Road, through the middle
