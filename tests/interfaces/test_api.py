import csv
import io
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest

from geosift.api.server import listen
from geosift_indexing.similarities import Similarity
from tests.samples import BAKERY, HARBOUR, LATER, km_from, village

ONE, BATCH = "/v1/geolocate?region=village", "/v1/geolocate/batch?region=village"


def post(client, url, body, media_type):
    return client.post(url, content=body, headers={"content-type": media_type})


def test_a_bare_curl_works(client):
    reply = post(client, ONE, '{"id": 7, "text": "sourdough"}', "application/x-www-form-urlencoded")
    found = reply.json()
    assert (found["id"], found["method"], found["region"]) == ("7", "ranked", "village")
    assert km_from(BAKERY, found) < 0.01


def test_a_tweet_as_twitter_delivers_it(client):
    tweet = {"id_str": "5", "full_text": "good morning", "user": {"screen_name": "villager1"}}
    assert km_from(HARBOUR, client.post(ONE, json=tweet).json()) < 0.01


def test_a_geotag_is_returned_only_on_request(client):
    tweet = {"text": "sourdough", "lat": 1.5, "lon": 2.5}
    assert km_from(BAKERY, client.post(ONE, json=tweet).json()) < 0.01
    found = client.post(f"{ONE}&prefer_geotag=true", json=tweet).json()
    assert (found["lat"], found["lon"], found["method"]) == (1.5, 2.5, "geotag")


def test_a_batch_answers_in_its_own_format_with_a_result_for_each_row(client):
    tweets = [
        {"id": "a", "text": "harbour"},
        {"id": "b", "text": "x", "lat": 99},
        {"id": "c", "text": ""},
    ]
    as_json = client.post(BATCH, json=tweets).json()["results"]
    lines = post(client, BATCH, "\n".join(map(json.dumps, tweets)), "application/x-ndjson")
    table = post(client, BATCH, "id,text,lat\na,harbour,\nb,x,99\nc,,\n", "text/csv")
    as_lines = list(map(json.loads, lines.text.splitlines()))
    for results in (as_json, as_lines, list(csv.DictReader(io.StringIO(table.text)))):
        assert [each["id"] for each in results] == ["a", "b", "c"]
        assert [each["reason"] or None for each in results] == [None, "invalid_input", "no_terms"]
        assert float(results[0]["lat"]) == HARBOUR[0]
        assert "lat: 99" in results[1]["error"]


def test_a_long_batch_keeps_its_order(client):
    tweets = [{"id": str(n), "text": ("bakery", "harbour", "chapel")[n % 3]} for n in range(2_600)]
    results = client.post(BATCH, json=tweets).json()["results"]
    assert [each["id"] for each in results] == [each["id"] for each in tweets]
    assert [each["lat"] for each in results[:-3]] == [each["lat"] for each in results[3:]]


def test_an_empty_batch_is_an_empty_result(client):
    assert client.post(BATCH, json=[]).json() == {"results": []}


def test_search_finds_tweets_and_cells(client):
    def hits(options):
        return client.post(
            f"/v1/search?region=village&{options}", json={"text": "note4 chapel"}
        ).json()["hits"]

    assert [hit["id"] for hit in hits("top_n=2")] == ["v4", "v2"]
    assert len({hit["cell"] for hit in hits("index=cells")}) == 2


def test_regions_and_health(client):
    assert [each["name"] for each in client.get("/v1/regions").json()["regions"]] == [
        "city",
        "village",
    ]
    assert client.get("/v1/regions/city").json()["synthetic"] is True
    assert [client.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]


def test_concurrent_requests_get_the_answers_of_one_by_one(client):
    texts = {"city": [t.text for t in LATER[:12]], "village": [t.text for t in village(12)]}
    choices = [{"method": m, "similarity": s} for m in ("vote", "baseline") for s in Similarity]
    requests = [
        (choice | {"region": region, "explain": True}, texts[region][number])
        for number in range(12)
        for choice in [*choices, {"method": "ranked"}]
        for region in texts
    ]

    def answer(request):
        reply = client.post("/v1/geolocate", params=request[0], json={"text": request[1]})
        return reply.raise_for_status().json()

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(answer, requests)) == list(map(answer, requests))


def test_a_running_server_follows_builds_and_deletions(fresh, regions):
    with fresh.serving() as client:

        def ask():
            return client.post("/v1/geolocate?top_n=1", json={"text": "note20"})

        assert "region build" in ask().json()["detail"]
        regions.build("r", village(12))
        assert ask().json()["reason"] == "no_match"
        regions.add("r", village(21))
        assert ask().json()["reason"] is None
        regions.delete("r")
        assert ask().status_code == 404


def test_docs_load_nothing_from_elsewhere(client):
    links = re.findall(r'(?:src|href)="([^"]+)"', client.get("/docs").text)
    assert len(links) >= 2
    assert all(re.match("/[^/]", link) and client.get(link).is_success for link in links)


@pytest.mark.parametrize("path", ["/v1/geolocate", "/v1/geolocate/batch", "/v1/search"])
def test_the_documented_examples_work_and_replies_fit_their_schema(client, path):
    document = client.get("/openapi.json").json()
    route = document["paths"][path]["post"]
    for media_type, body in route["requestBody"]["content"].items():
        is_json = media_type == "application/json"
        example = json.dumps(body["example"]) if is_json else body["example"]
        reply = post(client, f"{path}?region=city", example, media_type).raise_for_status()
        assert "27.2" in reply.text
        if is_json:
            schema = route["responses"]["200"]["content"][media_type]["schema"]
            jsonschema.validate(reply.json(), schema | {"components": document["components"]})


def test_replies_are_not_held_back_by_nagles_algorithm():
    with (
        listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as connection,
    ):
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
