import json
import re
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from benchmarks.harness import Geosift, wait_until, write
from geosift.demo.storm import synthetic_track, synthetic_weather
from geosift.events.report.page import render
from tests.interfaces.test_problems import assert_problem
from tests.samples import STORM, add, listed, without

CREATE = ("event", "create", "e", "--terms", "odessa,hurricane", "--text-model", "word2vec")
URL = "/v1/events/e"


def as_json(tweets):
    return [tweet.model_dump(mode="json") for tweet in tweets]


def test_an_events_life_over_http(fresh, tagger):
    with fresh.serving() as client:
        assert client.put(URL, content='{"terms": "odessa"}').status_code == 201
        paths = client.get("/openapi.json").json()["paths"]
        for method, route in (("put", "track"), ("post", "weather")):
            body = paths[f"/v1/events/{{name}}/{route}"][method]["requestBody"]["content"]
            client.request(
                method, f"{URL}/{route}", content=body["text/csv"]["example"]
            ).raise_for_status()

        now = datetime.now(UTC)
        report = {"text": "Our street is flooded", "lat": 27.3, "lon": -80.3}
        tweets = [
            report | {"id": f"a/{h}", "created_at": str(now - timedelta(hours=h))} for h in (1, 5)
        ]
        [unstored] = client.post(f"{URL}/score", json=tweets[0]).json()["results"]
        assert client.get(URL).json()["tweets"] == 0
        stored = client.post(f"{URL}/tweets", json=[*tweets, {"lat": 3}]).json()
        assert (stored["added"], stored["rejected"], stored["errors"][0][:6]) == (2, 1, "item 3")
        near_me = client.get(
            f"{URL}/tweets?tag=flood,destruction&near=27.25,-80.3&within_km=10&since=3h"
        )
        assert near_me.json()["tweets"] == [unstored | {"incident": 2}]
        assert unstored["unscored"]["geo"] == "outside_track_time"

        assert (
            client.put(f"{URL}/tweets/a/1/label", json={"related": False}).json()["text_score"] == 0
        )
        assert client.get(f"{URL}/tweets/a/1").json()["label"] is False
        assert_problem(client.put(f"{URL}/tweets/b/label", json={"related": True}), 404, "'b'")
        assert_problem(client.get(f"{URL}/tweets/%00"), 404, "no tweet")
        assert_problem(client.post(f"{URL}/tweets", json=[{}]), 422, "no row is usable")
        assert_problem(client.put(URL, json={"terms": []}), 422, "terms")
        assert_problem(client.put(f"{URL}/track", content="nonsense"), 422, "lat")
        assert client.delete(URL).status_code == 204
        assert_problem(client.get(f"{URL}/tweets"), 404, "no event 'e'")


def test_a_server_refits_in_the_background_and_answers_meanwhile(fresh):
    fresh.run(*CREATE)
    with fresh.serving() as client:
        for part in (STORM[:500], STORM[500:950], STORM[950:1050]):
            client.post(f"{URL}/tweets", json=as_json(part)).raise_for_status()

        def has_switched():
            assert client.get(f"{URL}/tweets?limit=1").json()["total"] == 1050
            return client.get(URL).json()["fitted_tweets"] == 1050

        wait_until(has_switched)


def test_an_events_life_on_the_command_line(fresh, tmp_path):
    track, weather = (
        write(tmp_path / "track", synthetic_track()),
        write(tmp_path / "weather", synthetic_weather()),
    )
    fresh.run(*CREATE, "--track", track)
    assert "200 added" in fresh.run("event", "add", "e", write(tmp_path / "t", STORM[700:900]))
    assert "288 weather" in fresh.run(
        "event", "update", "e", "--weather", weather, "--geo-hours", "0"
    )
    assert "1 marked" in fresh.run(
        "event", "label", "e", "-", stdin=f"id,related\n{STORM[700].id},yes\n"
    )
    assert "1 removed" in fresh.run("event", "forget", "e", "--id", STORM[701].id)
    [shown] = json.loads(fresh.run("event", "list", "--json"))
    assert [shown[key] for key in ("tweets", "marks", "geo_hours", "text_model")] == [
        199,
        1,
        0,
        "word2vec",
    ]
    assert "No tweet passes" in fresh.run("event", "show", "e")
    best = fresh.run(
        "event",
        "export",
        "e",
        "--sort",
        "-geo_score",
        "--limit",
        "1",
        "--near",
        "27.25,-80.4",
        "--within-km",
        "99",
    )
    assert json.loads(best)["geo_score"] == 100
    fresh.run("event", "delete", "e")
    assert fresh.run("event", "list") == ""


@pytest.mark.parametrize("first", ['{"text": "odessa"}\n', "text\nodessa\n"], ids=["JSON", "CSV"])
def test_add_follows_a_live_pipe_and_a_kill_loses_nothing_stored(fresh, events, first):
    fresh.run(*CREATE)
    with fresh.start("event", "add", "e", "-", stdin=subprocess.PIPE) as following:
        try:
            print(first, end="", file=following.stdin, flush=True)
            wait_until(lambda: listed(events.open("e")))
        finally:
            following.kill()
    assert listed(events.open("e"))[0]["text"] == "odessa"


def test_without_the_encoder_the_error_says_what_to_do(tmp_path):
    offline = Geosift(tmp_path, {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")})
    [line] = offline.attempt("event", "create", "e", "--terms", "odessa").stderr.splitlines()
    assert "hf download" in line
    assert "word2vec" in line
    assert offline.run("event", "list") == ""


def test_the_report_has_every_analysis_and_keeps_text_as_text(fresh, events, tmp_path):
    fresh.run(
        *CREATE,
        "--terms",
        "odessa,hurricane,<b>bold",
        "--track",
        write(tmp_path / "t", synthetic_track()),
    )
    fresh.run("event", "report", "e", "-o", tmp_path / "empty.html")
    crowd = [t.model_copy(update={"verified": t.followers_count > 3000}) for t in STORM[600:]]
    busy_hour = [
        t.model_copy(update={"id": f"x{t.id}", "created_at": STORM[750].created_at}) for t in crowd
    ]
    add(events.open("e"), crowd + busy_hour)
    events.open("e").label({t.id: {"": "storm" in t.text} for t in crowd[:100]})
    fresh.run("event", "report", "e", "-o", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert re.findall(r"<figcaption>((?:Table|Figures?) \w+)", page) == [
        *("Figure 3", "Table 1", "Table 2", "Figure 4", "Figure 5", "Figure 9", "Table 4"),
        *("Figure 10a", "Figures 8", "Figure 11"),
    ]
    assert "<b>" not in page


def test_the_report_says_only_what_follows_from_the_data(event):
    event.update(track=synthetic_track())
    assert "The event has no tweets." in render(event)
    add(event, without(STORM[600:800], "followers_count"))
    page = render(event)
    assert ("wind/distance" in page, "rain/" in page, "and rain" in page) == (True, False, False)
    assert "none has a user score" in page
