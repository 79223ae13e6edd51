"""A data folder as each format wrote it must open in every later release."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests import samples

DATA = Path(__file__).parent / "data"
# Each holds the region `village`, and an event `storm` of 60 synthetic tweets that uses it.
FOLDERS = sorted(DATA.glob("format-*.zip"))


@pytest.fixture(params=FOLDERS, ids=lambda path: path.stem)
def stored(request, fresh):
    shutil.unpack_archive(request.param, fresh.home)
    return fresh


def test_it_opens_whole_and_takes_more(stored):
    with stored.serving() as client:
        for method in ("ranked", "vote", "baseline"):
            answer = client.post(
                f"/v1/geolocate?method={method}", json={"text": "trawlers harbour"}
            )
            assert samples.km_from(samples.HARBOUR, answer.json()) < 1
        event = client.get("/v1/events/storm").json()
        assert [event[key] for key in ("tweets", "marks", "track_fixes", "weather_readings")] == [
            60,
            1,
            17,
            288,
        ]
        assert (
            client.get("/v1/events/storm/tweets?filter=mine").json()["tweets"][0]["id"]
            == "pictured"
        )
        assert client.get("/v1/events/storm/tweets/pictured/images/0").is_success
        tweets = [{"id": "new", "text": "odessa"}, {"id": "deleted", "text": "odessa"}]
        assert client.post("/v1/events/storm/tweets", json=tweets).json()["added"] == 1
    assert "61 synthetic" in stored.run("event", "refit", "storm")
    assert "29 synthetic" in stored.run("region", "forget", "village", "--id", "v0")


def test_one_that_is_damaged_or_newer_gets_a_message(stored):
    database, [manifest] = (
        stored.home / "events/storm.db",
        stored.home.glob("regions/*/*/manifest.json"),
    )
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '999'")
    manifest.write_text('{"format": 999}')
    for word in ("newer", "damaged"):
        with stored.serving() as client:
            for reply in (client.get("/v1/events/storm"), client.get("/v1/regions/village")):
                assert (reply.status_code, word in reply.json()["detail"]) == (503, True)
            assert client.get("/readyz").status_code == 503
        for path in (database, manifest):
            path.write_bytes(b"?" * 5_000)
