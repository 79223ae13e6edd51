"""What a release stored answers today as it did then.

The archive holds a data folder with the trained region `city` and two marked events, the same
events as a PostgreSQL dump, and the answers that the release gave. All of it is synthetic.
"""

import json
import shutil
from pathlib import Path

import psycopg
import pytest

from benchmarks.harness import wait_until
from tests.deployments import InProcess

ARCHIVE = Path(__file__).parent / "data" / "format-1-trained.tar.zst"


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(ARCHIVE, folder)
    return folder


@pytest.fixture(scope="module")
def then(unpacked):
    return json.loads((unpacked / "answers.json").read_text())


@pytest.fixture(scope="module")
def client(unpacked, back_end, tagger):
    geosift = InProcess(unpacked / "home", back_end())
    if url := geosift.environment.get("GEOSIFT_DATABASE_URL"):
        with psycopg.connect(url) as connection:
            connection.execute((unpacked / "events.sql").read_bytes())
    with geosift.serving() as client:
        yield client


def assert_alike(now, then, **tolerance):
    """A later release may add fields."""
    for new, old in zip(now, then, strict=True):
        assert {name: new[name] for name in old} == {
            name: pytest.approx(value, **tolerance) if type(value) is float else value
            for name, value in old.items()
        }


@pytest.mark.parametrize("method", ["ranked", "vote", "baseline"])
def test_the_region_locates_as_it_did(client, then, method):
    assert client.get("/v1/regions/city").json()["ranked"]["trained"]
    reply = client.post(f"/v1/geolocate/batch?method={method}", json=then["questions"])
    now, before = reply.json()["results"], then["locations"][method]
    assert [(at["lat"], at["lon"]) for at in now] == [(at["lat"], at["lon"]) for at in before]
    # Another kind of processor rounds differently, which can tip one of the trees.
    assert_alike(now, before, **{"abs": 0.02, "rel": 0.05} if method == "ranked" else {})


@pytest.mark.parametrize("name", ["storm", "paper"])
def test_an_event_keeps_its_tweets_marks_and_models(client, then, name):
    url, expected = f"/v1/events/{name}", then["events"][name]
    assert client.get(url).json()["marks"] == 30
    tweets = client.get(f"{url}/tweets?sort=arrival&limit=1000").json()["tweets"]
    # Format 1 took more tweets for copies, such as the same words from two places.
    for new, old in zip(tweets, expected["tweets"], strict=True):
        was_copy = old.pop("duplicate_of")
        assert was_copy or not new["duplicate_of"]
    assert_alike(tweets, expected["tweets"])
    assert any(tweet["duplicate_of"] for tweet in tweets)
    found = client.get(f"{url}/tweets?q=odessa&limit=0").json()["total"]
    assert found == sum("odessa" in tweet["text"].lower() for tweet in tweets)

    scored = client.post(f"{url}/score", json=then["unseen"]).json()["results"]
    # Today's tagger reads new tweets, and the stored models give the rest.
    anew = {"tags", "text_score"} if name == "storm" else {"tags"}
    is_call = ["help" in tweet["tags"] for tweet in scored]
    before = [
        {key: each[key] for key in each.keys() - anew - ({"text_score"} if call else set())}
        for each, call in zip(expected["scores"], is_call, strict=True)
    ]
    assert_alike(scored, before)
    for new, old in zip(scored, expected["scores"], strict=True):
        assert new["text_score"] >= 50 or old["text_score"] < 50
    # A report may now count as related where it did not. The others must agree as they are.
    agree = [
        (new["text_score"] >= 50) == (old["text_score"] >= 50)
        for new, old in zip(scored, expected["scores"], strict=True)
        if not new["tags"]
    ]
    assert sum(agree) >= 0.9 * len(agree) > 0


def test_a_refit_brings_incidents_and_keeps_the_marks(client):
    url = "/v1/events/storm"
    assert "event refit" in client.get(f"{url}/incidents").json()["hint"]
    job = client.post(f"{url}/refit").headers["location"]
    wait_until(lambda: client.get(job).json()["finished_at"])
    assert client.get(f"{url}/incidents").json()["total"] > 0
    assert client.get(f"{url}/agreement").json()["raters"] == {"": 30}
