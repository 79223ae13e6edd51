import json
import time
from datetime import UTC, datetime

from geosift import Workspace
from geosift.demo.streets import synthetic_map
from geosift.live.sources import jetstream as jetstream_source
from tests.files import CASES
from tests.live.services import eventually

TAG = "/api/v1/timelines/tag/flood"


def texts(event):
    return sorted(tweet.text for tweet in event.tweets())


def health(event, kind):
    return next(each for each in event.overview.sources if each.name.split()[0] == kind)


def status(number):
    account = {"acct": "ann", "followers_count": 3}
    post = {
        "id": str(number),
        "uri": f"https://one.example/{number}",
        "content": f"<p>#flood {number}</p>",
    }
    return post | {"account": account, "reblog": None, "created_at": datetime.now(UTC).isoformat()}


def timeline(statuses):
    def page(request):
        [limit], [after] = request.query["limit"], request.query.get("min_id", [None])
        later = [each for each in statuses if int(each["id"]) > int(after or 0)]
        return 200, (later[: int(limit)] if after else later[-int(limit) :])[::-1]

    return page


def test_bluesky_keeps_the_events_posts_and_obeys_edits_and_deletes(
    space, jetstream, web, tmp_path
):
    (tmp_path / "map.geojson").write_text(json.dumps(synthetic_map()))
    space.build_region("county", places=[tmp_path / "map.geojson"])
    event = space.create_event("e", terms=["odessa"], region="county", bluesky=True)
    profile = {"did": "did:plc:ann", "handle": "ann.example", "followersCount": 900}
    web.routes["/xrpc/app.bsky.actor.getProfiles"] = lambda _: (200, {"profiles": [profile]})
    call = "We are trapped by rising water at 412 Heron Ave, please send a boat"
    for key, text in enumerate(
        ["Odessa is here", "Tacos", call, "Party at 412 Heron Ave", "odessa 2"]
    ):
        jetstream.post(str(key), text)
    jetstream.post("9", "odessa by bob", did="did:plc:bob")
    jetstream.post("77", operation="delete")
    with event.following():
        eventually(lambda: texts(event) == ["Odessa is here", call, "odessa 2", "odessa by bob"])
        jetstream.post("0", "It has passed", operation="update")
        jetstream.post("4", operation="delete")
        jetstream.send("account", "did:plc:bob", account={"active": False, "status": "deleted"})
        eventually(lambda: texts(event) == ["It has passed", call])
        eventually(
            lambda: all(
                each.user == "ann.example" and each.user_score is not None
                for each in event.tweets()
            )
        )
        assert health(event, "bluesky").state == "following"
    assert health(event, "bluesky").state == "stopped"


def test_nothing_is_lost_or_doubled_by_drops_and_a_kill(site, space, jetstream):
    event = space.create_event("e", terms=["odessa"], bluesky=True)
    jetstream.drop_every = 40
    for number in range(100):
        jetstream.post(str(number), f"odessa {number}")
    with site.apart.start("event", "follow", "e") as process:
        eventually(lambda: event.overview.tweets >= 40, 60)
        process.kill()
    for number in range(100, 150):
        jetstream.post(str(number), f"odessa {number}")
    with event.following():
        eventually(lambda: event.overview.tweets == 150)
    assert texts(event) == sorted(f"odessa {number}" for number in range(150))
    assert jetstream.cursors.count(0) == 1
    assert "ConsumerTooSlow" in health(event, "bluesky").last_error


def test_a_stall_is_noticed_and_a_gap_is_reported(space, jetstream, monkeypatch):
    monkeypatch.setattr(jetstream_source, "PATIENCE_SECONDS", 0.5)
    event = space.create_event("e", terms=["odessa"], bluesky=True)
    jetstream.post("1", "odessa before")
    with event.following():
        eventually(lambda: texts(event))
        jetstream.is_stalled = True
        eventually(lambda: health(event, "bluesky").last_error == "it has stalled")
    jetstream.post("2", "odessa lost")
    jetstream.post("3", "odessa after")
    jetstream.oldest, jetstream.is_stalled = 3, False
    with event.following():
        eventually(lambda: texts(event) == ["odessa after", "odessa before"])
    [gap] = health(event, "bluesky").gaps
    assert [gap.since.isoformat(), gap.until.isoformat()] == [
        jetstream.log[n]["time"] for n in (0, 2)
    ]
    assert event.briefing().sources[0].gaps == [gap]


def test_one_of_two_replicas_follows_and_a_failing_source_stops_no_other(
    site, space, jetstream, web
):
    event = space.create_event("e", terms=["flood"], bluesky=True, mastodon=[web.url])
    web.routes[TAG] = lambda _: (500, "")
    jetstream.post("1", "flood")
    with site.serving() as client, Workspace(**dict(site.settings)).event("e").following():
        eventually(
            lambda: texts(event) == ["flood"] and health(event, "mastodon").state == "failing"
        )
        time.sleep(1)
        assert jetstream.cursors == [0]
        assert 'geosift_source_up{event="e",source="bluesky"} 1.0' in client.get("/metrics").text
        assert "it answered 500" in site.run("event", "show", "e")


def test_mastodon_is_paged_forward_within_its_rate_limit(space, web):
    statuses = [status(8)]
    web.routes[TAG] = timeline(statuses)
    event = space.create_event("e", terms=["flood"], mastodon=[web.url])
    with event.following():
        eventually(lambda: texts(event))
        web.routes[TAG] = lambda _: (429, "", ("Retry-After", "2"))
        eventually(lambda: health(event, "mastodon").state == "failing")
        refused = web.asked[-1]
        statuses += map(status, range(9, 108))
        web.routes[TAG] = timeline(statuses)
        eventually(lambda: event.overview.tweets == 100)
    assert web.asked[web.asked.index(refused) + 1].at >= refused.at + 2


def test_mastodon_streams_with_a_token_that_is_never_shown(site, web):
    site.environment["GEOSIFT_MASTODON_TOKENS"] = f"{web.host}=sesame"
    statuses = [status(1)]

    def stream(request):
        assert request.headers["authorization"] == "Bearer sesame"
        if len(statuses) > 1:
            return 401, ""
        sent = [f"event: update\ndata: {json.dumps(status(n))}\n\n" for n in (2, 3)]

        def pieces():
            yield from (
                ":)\n",
                *sent,
                "event: delete\ndata: 2\n\n",
                'event: update\ndata: {"id": "',
            )
            eventually(lambda: event.overview.tweets)
            statuses.append(status(4))

        return 200, pieces()

    web.routes |= {TAG: timeline(statuses), "/api/v1/streaming/hashtag": stream}
    event = Workspace(**dict(site.settings)).create_event("e", terms=["flood"], mastodon=[web.url])
    with event.following():
        eventually(lambda: "401" in str(health(event, "mastodon").last_error))
        assert texts(event) == ["#flood 1", "#flood 3"]
        statuses.append(status(5))
        web.routes["/api/v1/streaming/hashtag"] = lambda _: (200, ":)\n")
        eventually(lambda: texts(event) == ["#flood 1", "#flood 3", "#flood 4", "#flood 5"])
    assert "sesame" not in event.overview.model_dump_json()


def test_a_caller_cannot_aim_the_server_at_a_private_address(site, space, web):
    with site.serving() as client:
        for server in (web.url, f"http://localhost:{web.server_port}"):
            reply = client.put("/v1/events/e", json={"terms": ["flood"], "mastodon": [server]})
            assert (reply.status_code, "private address" in reply.text) == (422, True)
        space.create_event("e", terms=["flood"])
        reply = client.put("/v1/events/e/alerts/a", json={"target": f"json://{web.host}/hook"})
        assert (reply.status_code, "private address" in reply.text) == (422, True)
        assert client.put("/v1/events/e/alerts/a", json={"target": "syslog://"}).status_code == 422
    assert web.asked == []


def test_a_forecast_scores_the_newest_hours_and_gives_way(space, web):
    lines = (CASES / "atcf-with-forecast.dat").read_text().splitlines(keepends=True)
    observed = "".join(line for line in lines if "BEST" in line)
    web.routes["/atcf/btk/bal062018.dat"] = lambda _: (200, observed)
    web.routes["/atcf/fst/al062018.fst"] = lambda _: (200, "".join(lines[6:]))
    event = space.create_event("e", terms=["florence"], follow_storm="AL062018")
    event.add({"text": "florence", "created_at": "2018-09-13T18:00Z", "lat": 34.2, "lon": -77.9})

    def track():
        with space.events.open("e").view() as view:
            return [(fix.time.hour, fix.lat, fix.is_forecast) for fix in view.track()]

    with event.following():
        eventually(lambda: event.tweets()[0].geo_score is not None)
        assert track() == [
            (0, 31.5, False),
            (6, 32.4, False),
            (9, 32.8, True),
            (18, 33.7, True),
            (6, 34.2, True),
        ]
        observed += "AL, 06, 2018091312,   , BEST,   0, 331N,  751W,  95,  955, HU\n"
        eventually(lambda: track()[2:4] == [(12, 33.1, False), (18, 33.7, True)])


def test_the_weather_of_the_nearest_airports_is_fetched(space, web):
    table = (
        f"station,valid,lon,lat,sknt,p01i\nMIA,{datetime.now(UTC):%F %R},-80.3169,25.788,50,0.4\n"
    )
    web.routes["/cgi-bin/request/asos.py"] = lambda _: (200, table)
    event = space.create_event("e", terms=["irma"], follow_weather=True)
    event.add({"text": "irma", "lat": 25.79, "lon": -80.3})
    with event.following():
        eventually(lambda: event.overview.weather_readings == 1 and len(web.asked) > 1)
    first, second, *_ = web.asked
    assert (first.query["station"][0], second.query["hours"]) == ("MIA", ["4"])
