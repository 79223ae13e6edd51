"""kill -9 at random moments, a full disk, and writers that meet."""

import contextlib
import random
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from benchmarks.harness import seconds, write
from geosift.events.definition import Definition
from geosift.geolocation.options import SearchOptions
from tests import samples
from tests.faults.disk import limit_files

PLAIN = Definition(terms=["odessa", "hurricane"], text_model="word2vec")
TWEETS = "/v1/events/e/tweets"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}


def kill_repeatedly(geosift, kills, command, check):
    """The moments are spread over the part of a run that comes after starting up."""
    took, chance, cut_short = seconds(geosift.run, *command(0)), random.Random(0), 0
    for number in range(1, kills + 1):
        with geosift.start(*command(number), **QUIET) as process:
            time.sleep(took * (0.3 + 0.72 * (number - chance.random()) / kills))
            process.kill()
        cut_short += process.returncode == -9
        check()
    assert cut_short > 0


def batch(number, size=40):
    tweets = samples.STORM[number * size % 1_400 :][:size]
    return [t.model_dump(mode="json") | {"id": f"{number}-{t.id}"} for t in tweets]


def stored_ids(client):
    lines = client.get(TWEETS, params={"format": "csv"}).raise_for_status().text.splitlines()
    return {line.partition(",")[0] for line in lines}


def test_a_killed_build_leaves_one_whole_version(fresh, tmp_path, kills):
    files = [write(tmp_path / f"{size}.jsonl", samples.HISTORY[:size]) for size in (300, 400)]

    def check():
        size = client.get("/v1/regions/r").json()["tweets"]
        assert size in (300, 400)
        assert client.post("/v1/geolocate", json={"text": "the pier"}).is_success
        newest = samples.HISTORY[399]
        hits = client.post("/v1/search?top_n=50", json={"text": newest.text}).json()["hits"]
        assert (newest.id in [hit["id"] for hit in hits]) == (size == 400)

    with fresh.serving() as client:
        kill_repeatedly(
            fresh, kills, lambda n: ["region", "build", "r", files[n % 2], "--replace"], check
        )
    fresh.run("region", "build", "r", files[0], "--replace")
    assert len(list((fresh.home / "regions" / "r").glob("version-*"))) == 1


def test_a_killed_addition_leaves_the_region_as_it_was_or_grown(fresh, regions, tmp_path, kills):
    regions.build("r", samples.HISTORY[:1_000])
    more = samples.HISTORY[1_000:]

    def check():
        region = regions.open("r")
        ids = [hit["id"] for hit in region.model.search("kumquat", SearchOptions(top_n=50))]
        assert len(ids) == len(set(ids)) == region.manifest.tweets - 1_000 > 0

    def command(number):
        tweet = more[number].model_copy(update={"text": "kumquat"})
        return ["region", "add", "r", write(tmp_path / "more.jsonl", [tweet])]

    kill_repeatedly(fresh, kills, command, check)


def test_a_killed_refit_leaves_the_old_scores_or_the_new(fresh, events, kills):
    event, outcomes = events.create("e", PLAIN), []
    samples.add(event, samples.STORM)
    terms = ["odessa", "power"]
    for term in terms:
        event.update(PLAIN.model_copy(update={"terms": [term]}))
        outcomes.append(samples.listed(event))
    assert outcomes[0] != outcomes[1]

    def check():
        assert samples.listed(event) in outcomes

    kill_repeatedly(
        fresh, kills, lambda n: ["event", "update", "e", "--terms", terms[n % 2]], check
    )
    fresh.run("event", "update", "e", "--terms", terms[0])
    assert samples.listed(event) == outcomes[0]


def test_a_server_killed_while_ingesting_has_every_acknowledged_tweet(fresh, events, kills):
    events.create("e", PLAIN)
    acknowledged, chance, number = set(), random.Random(0), 0
    for _ in range(kills + 1):
        with fresh.server() as server, contextlib.suppress(httpx.TransportError):
            assert stored_ids(server.client) >= acknowledged
            killer = threading.Timer(chance.uniform(0, 1.2), server.process.kill)
            while True:
                number += 1
                server.client.post(TWEETS, json=batch(number)).raise_for_status()
                acknowledged |= {tweet["id"] for tweet in batch(number)}
                if not killer.ident:  # the first request is slow, as it loads the models
                    killer.start()
    assert len(acknowledged) > 50 * kills


def test_a_full_disk_refuses_tweets_and_the_server_recovers(fresh, events):
    event = events.create("e", PLAIN)
    samples.add(event, samples.STORM)
    with fresh.server() as server:
        client = server.client
        limit_files(server.process, 100_000)
        refused = client.post(TWEETS, json=batch(0, 1_000))
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "30")
        assert client.get(TWEETS).json()["total"] == 1_500
        limit_files(server.process)
        assert client.post(TWEETS, json=batch(0, 1_000)).json()["added"] == 1_000


@pytest.mark.parametrize("size", [1_000, 10_000, 40_000])
def test_a_full_disk_stops_a_build_or_a_refit_with_one_line(fresh, events, regions, tmp_path, size):
    regions.build("r", samples.village())
    event, path = events.create("e", PLAIN), write(tmp_path / "t.jsonl", samples.HISTORY[:500])
    samples.add(event, samples.STORM)
    before = samples.listed(event)
    for command in (["region", "build", "r", path, "--replace"], ["event", "refit", "e"]):
        with fresh.start(*command, **QUIET) as process:
            limit_files(process, size)
            message = process.stderr.read()
        assert (process.returncode, message.count("\n"), message[:6]) == (1, 1, "Error:"), message
    assert (regions.manifest("r").tweets, samples.listed(event)) == (30, before)


def test_the_command_line_and_the_server_write_at_once(fresh, events, tmp_path):
    events.create("e", PLAIN)
    with fresh.serving() as client, ThreadPoolExecutor() as pool:
        path, sent = write(tmp_path / "t.jsonl", samples.STORM), 0
        adding = pool.submit(fresh.run, "event", "add", "e", path)
        while not adding.done():
            client.post(TWEETS, json=batch(sent := sent + 1)).raise_for_status()
        assert "1,500 added" in adding.result()
        assert client.get(TWEETS).json()["total"] == 1_500 + 40 * sent


def test_of_two_builds_of_one_name_one_is_refused(fresh, tmp_path):
    path = write(tmp_path / "t.jsonl", samples.HISTORY[:500])
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: fresh.attempt("region", "build", "r", path), range(2)))
    won, lost = sorted(runs, key=lambda run: run.returncode)
    assert (won.returncode, lost.returncode) == (0, 1)
    assert "another process" in lost.stderr or "exists" in lost.stderr
    assert '"region":"r"' in fresh.run("locate", "--text", "the pier")
