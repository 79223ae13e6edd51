"""Kills and a full disk while a server follows a source, sends alerts and runs jobs."""

import contextlib
import json
import os
import random
import re
import signal
import threading
import time
from collections import Counter
from pathlib import Path

import httpx
import pytest

from benchmarks.harness import write
from geosift import Workspace
from tests import samples
from tests.faults.disk import limit_files
from tests.interfaces.test_jobs import ended
from tests.live.services import eventually

INCIDENT = "/v1/events/e/incidents/1"


@pytest.fixture
def event(site, web):
    web.routes["/hook"] = lambda _: (200, "")
    event = Workspace(**dict(site.settings)).create_event("e", terms=["flood"], bluesky=True)
    event.add({"text": call(99)})
    event.alert("a", f"json://{web.host}/hook", gap_s=0.5)
    return event


def call(house):
    return f"We are trapped by the flood at {house} Tidwell Rd, please send a boat"


def alerted(web):
    """How often each house has been told of."""
    bodies = [json.loads(each.body)["message"] for each in web.asked if each.route == "/hook"]
    return Counter(int(house) for body in bodies for house in re.findall(r"flood at (\d+)", body))


def upload(client, tmp_path, tweets):
    files = {"tweets": ("t.jsonl", write(tmp_path / "sent", tweets).read_bytes())}
    return client.put("/v1/regions/r?replace=true", files=files)


def test_kills_lose_no_call_no_alert_and_no_note(site, event, jetstream, web, kills):
    houses, notes, chance = [], [], random.Random(0)
    for _ in range(kills):
        with site.server() as server, contextlib.suppress(httpx.TransportError):
            killer, before = threading.Timer(chance.random(), server.process.kill), alerted(web)
            while True:
                houses.append(100 + len(houses))
                jetstream.post(str(houses[-1]), call(houses[-1]))
                note = {"note": f"asked about {houses[-1]}"}
                server.client.patch(INCIDENT, json=note).raise_for_status()
                notes.append(note["note"])
                time.sleep(0.1)
                if not killer.ident and alerted(web) != before:  # all its parts are at work
                    killer.start()
    with site.serving() as client:
        eventually(lambda: alerted(web).keys() == set(houses), 60)
        history = client.get(INCIDENT).text
    assert [note for note in notes if f'"{note}"' not in history] == []
    assert sorted(each.text for each in event.tweets()) == sorted(map(call, [99, *houses]))
    assert len(event.incidents()) == len(houses) + 1
    assert max(alerted(web).values()) <= 1 + kills


def test_a_full_disk_holds_up_changes_and_hides_no_call(site, event, jetstream, web, tmp_path):
    with site.server() as server:
        client, houses = server.client, range(100, 160)
        jetstream.post("first", call(100))
        eventually(lambda: alerted(web))
        limit_files(server.process, 0)
        for house in houses[1:]:
            jetstream.post(str(house), call(house))
        time.sleep(1)  # for the server to try to store them
        edit = {"status": "dismissed"}
        refused = [client.patch(INCIDENT, json=edit), upload(client, tmp_path, samples.HISTORY)]
        assert [each.status_code for each in refused] == [503, 503]
        assert client.get(INCIDENT).json()["status"] == "new"
        assert client.get("/v1/events/e/tweets?tag=help").json()["total"] == 2
        limit_files(server.process)
        eventually(lambda: event.overview.tweets == len(houses) + 1, 60)
        eventually(lambda: len(alerted(web)) > 1)
        assert client.get("/v1/jobs").json()["jobs"] == []


def test_an_alert_that_cannot_be_recorded_is_not_sent_again(site, event, jetstream, web):
    with site.server() as server:
        web.routes["/hook"] = lambda _: (limit_files(server.process, 0) or 200, "")
        jetstream.post("1", call(100))
        eventually(lambda: alerted(web))
        time.sleep(3)  # for several more tries
        web.routes["/hook"] = lambda _: (200, "")
        limit_files(server.process)
        jetstream.post("2", call(200))
        eventually(lambda: 200 in alerted(web), 60)
    assert alerted(web) == {100: 1, 200: 1}


def test_a_job_is_done_though_its_server_is_killed(fresh, tmp_path):
    with fresh.server() as server:
        accepted = upload(server.client, tmp_path, samples.HISTORY[:500])
        eventually(lambda: any(fresh.home.glob("regions/r/*/tweets.jsonl")), 60)
        server.process.kill()
    with fresh.serving() as client:
        job = ended(client, accepted)
    assert (job["state"], job["attempts"], job["result"]["counts"]["added"]) == ("done", 2, 500)
    assert len(list(fresh.home.glob("regions/r/version-*"))) == 1


@pytest.mark.parametrize("cause", ["status -9", "File too large"])
def test_a_job_that_is_killed_or_fills_the_disk_says_so(fresh, regions, tmp_path, cause):
    regions.build("r", samples.village())
    with fresh.server() as server:
        if cause == "File too large":
            limit_files(server.process, 100_000)  # the upload fits, and its indexes do not
        accepted = upload(server.client, tmp_path, samples.HISTORY[:500])
        if cause == "status -9":
            eventually(lambda: len(list(fresh.home.glob("regions/r/version-*"))) == 2, 60)
            os.kill(worker_of(server.process), signal.SIGKILL)
        job = ended(server.client, accepted)
    assert (job["state"], cause in job["error"]) == ("failed", True), job
    assert regions.manifest("r").tweets == 30
    assert len([*fresh.home.glob("regions/r/version-*"), *fresh.home.glob("jobs/*/inputs")]) == 1


def worker_of(server):
    lists = Path(f"/proc/{server.pid}/task").glob("*/children")
    children = [int(pid) for each in lists for pid in each.read_text().split()]
    [worker] = [pid for pid in children if "spawn_main" in Path(f"/proc/{pid}/cmdline").read_text()]
    return worker
