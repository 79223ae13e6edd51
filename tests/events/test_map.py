import pytest

from geosift.errors import UnavailableError
from geosift.events.definition import Definition
from geosift.events.reading.mapping import MapOptions, map_of
from geosift.places.geocoder import Geocoder
from geosift.tweets.record import Tweet
from tests import samples


@pytest.mark.parametrize("zoom", [0, 9, 12, 22])
@pytest.mark.parametrize("conditions", ["", "filter=impact", "tag=flood&location_source=geotag"])
def test_every_tweet_in_view_is_on_the_map_once(client, storm, zoom, conditions):
    def get(route, more=""):
        return client.get(f"/v1/events/storm/{route}?{conditions}&{more}").json()

    box = "-80.45,27.2,-80.3,27.4"
    shown, summary = get("map", f"zoom={zoom}&view={box}"), get("summary", f"bbox={box}")
    clusters, points = shown["clusters"], shown["points"]
    assert shown["total"] == get("tweets")["total"]
    assert sum(c["count"] for c in clusters) + len(points) == shown["in_view"] == summary["total"]
    floods = sum(c["tags"].get("flood", 0) for c in clusters) + sum(
        "flood" in p["tags"] for p in points
    )
    assert floods == summary["tags"]["flood"] > 0


def test_the_map_crosses_the_antimeridian_and_knows_a_pile(events):
    event = events.create("e", Definition(terms=["x"], text_model="word2vec"))
    lons = [179.999, -179.999, 178, 178]
    samples.add(event, [Tweet(id=str(n), text="x", lat=-17, lon=lon) for n, lon in enumerate(lons)])
    with event.view() as view:
        clusters = map_of(view, MapOptions(view=[170, -20, -170, -10], zoom=6)).clusters
    assert [(abs(c.lon), c.same_spot) for c in clusters] == [(178, True), (180, False)]


def test_towns_need_no_network_and_addresses_need_a_geocoder(client):
    assert client.get("/v1/places/nearest?lat=24.56&lon=-81.79").json()["name"] == "Key West"
    assert client.get("/v1/places?bbox=0,45,5,50&limit=1").json()["towns"][0]["area"] == "France"
    assert "GEOSIFT_GEOCODER_URL" in client.get("/v1/places/address?lat=1&lon=2").json()["detail"]


def test_a_failing_geocoder_does_not_give_its_key_away(host):
    with pytest.raises(UnavailableError, match=r"^the geocoder failed \(HTTPStatusError\)$"):
        Geocoder(f"{host.url}/v1/?key=secret").address(1, 2)
    assert list(host.hits) == ["/v1/reverse?key=secret&lat=1&lon=2&format=json"]


def test_the_antimeridian_is_no_edge(fresh, event, send):
    send("twitter-place-dateline.jsonl")
    send("text,lat,lon\nwest,-16.8,179.5\neast,-16.8,-179.5\n")
    with fresh.serving() as client:

        def get(route, query=""):
            return (
                client.get(f"/v1/events/e/{route}?{query}&sort=arrival").raise_for_status().json()
            )

        placed = get("tweets")["tweets"][0]
        assert placed["place_bbox"] == [179.9, -16.9, -179.9, -16.7]
        assert (abs(placed["lon"]), round(placed["radius_km"])) == (180, 15)
        assert get("map")["extent"] == [179.5, -16.8, -179.5, -16.8]
        for box in ("179,-17,-179,-16", "179,-17,181,-16", "-541,-17,-539,-16", "-200,-17,200,-16"):
            assert (
                get("tweets", f"bbox={box}")["total"] == get("map", f"view={box}")["in_view"] == 3
            )
        assert get("tweets", "near=-16.8,180.5&within_km=5")["tweets"][0]["text"] == "east"
        assert client.get("/v1/places/nearest?lat=21.3&lon=202.14").json()["area"] == "HI"
