"""The one reader, behind the commands and routes that store tweets."""

import gzip
import json

import pytest

from benchmarks.harness import write
from geosift.api.media import ANY_FILE
from tests import samples
from tests.files import workbook
from tests.pictures import FLOOD, inline, install_model
from tests.relevance.test_storm_files import HISTORY, ISD_LITE

PLAIN = {"terms": ["irma"], "text_model": "word2vec", "image_model": "colour"}
LONG = "the water is over the wall and in the street by the pier"


def deleting(key):
    return {"delete": {"status": {"id_str": key}}}


@pytest.fixture
def client(fresh):
    install_model(fresh.home)
    with fresh.serving() as client:
        client.put("/v1/events/e", json=PLAIN).raise_for_status()
        yield client


def post(client, *lines):
    body = "\n".join(map(json.dumps, lines))
    return client.post("/v1/events/e/tweets", content=body).raise_for_status().json()


def held(client, query=""):
    page = client.get(f"/v1/events/e/tweets?sort=arrival&{query}").json()
    assert page["total"] == len(page["tweets"])
    return [tweet["id"] for tweet in page["tweets"]]


def test_a_delete_notice_removes_a_stored_tweet_for_good(client, fresh):
    first = {"id": "1", "user": "a", "text": LONG, "images": [inline(FLOOD)]}
    copy, late = {"id": "2", "user": "b", "text": LONG}, {"id": "3", "text": "late"}
    post(client, first, copy)
    assert held(client, "duplicates=false") == ["1"]
    assert post(client, deleting("1"), deleting("3"))["deleted"] == 1
    assert held(client) == held(client, "duplicates=false") == held(client, "q=pier") == ["2"]
    assert client.get("/v1/events/e").json()["pictures"] == {}
    assert post(client, first, late)["added"] == 0

    stream = "\n".join(map(json.dumps, [{"id": "4", "text": "a"}, deleting("4"), deleting("2")]))
    fresh.run("event", "add", "e", "-", stdin=stream)
    assert held(client) == []


def test_a_delete_notice_removes_a_tweet_from_a_region(fresh, tmp_path):
    fresh.run("region", "build", "r", write(tmp_path / "t.jsonl", samples.village(32)))
    fresh.run("region", "add", "r", "-", stdin=json.dumps(deleting("v3")))
    assert json.loads(fresh.run("region", "show", "r", "--json"))["tweets"] == 31


def test_routes_take_any_file_with_the_same_options(client):
    url = "/v1/events/e/tweets?column=text=body&timezone=America/New_York"
    sheet = workbook([["id", "body", "date"], ["1", "irma", "2017-09-10 09:10"]])
    assert client.post(url, content=sheet, headers={"content-type": ANY_FILE}).json()["added"] == 1
    table = gzip.compress(b"id\tbody\tdate\n1\tirma\t2017-09-10 09:10\n")
    assert client.post(url, content=table).json()["updated"] == 1
    assert client.get("/v1/events/e/tweets/1").json()["created_at"] == "2017-09-10T13:10:00Z"

    reply = client.post("/v1/events/e/weather?station_at=25.5,-80", content=ISD_LITE + "2030 06")
    assert (reply.json()["weather_readings"], reply.json()["rejected"]) == (1, 1)


def test_a_body_is_limited_by_its_unpacked_size(client):
    reply = client.post("/v1/events/e/tweets", content=gzip.compress(bytes(2**20)) * 300)
    assert (reply.status_code, reply.json()["detail"][:8]) == (413, "unpacked")


def test_odd_text_harms_nothing(client):
    odd = ["half \ud83d", "nul \0 here", " ".join(f"w{n}" for n in range(1_025)), "irma"]
    assert post(client, *({"text": text} for text in odd))["added"] == 4
    texts = [t["text"] for t in client.get("/v1/events/e/tweets?sort=arrival").json()["tweets"]]
    assert texts == ["half \ufffd", "nul \ufffd here", *odd[2:]]


def test_a_folder_of_noaas_files_is_weather(fresh, tmp_path):
    (tmp_path / "noaa").mkdir()
    (tmp_path / "noaa" / "012345-00007-2030").write_text(ISD_LITE)
    (tmp_path / "noaa" / "isd-history.csv").write_text(HISTORY)
    options = "--terms", "irma", "--text-model", "word2vec", "--weather", tmp_path / "noaa"
    assert "1 weather readings" in fresh.run("event", "create", "w", *options)
