import json
import random
import time

import pyogrio.raw
import pytest

from geosift import ConflictError, Workspace
from geosift.events import feeds


@pytest.fixture
def event(fresh, tagger):
    return Workspace(**dict(fresh.settings), note=print).create_event("e", terms=["irma"])


def test_a_reader_of_the_feed_always_holds_what_passes(fresh, event):
    """Through edits, copies, marks, deletions, refits and restarts, a few changes at a time."""
    chance, held, after = random.Random(0), {}, None
    texts = [
        f"{words} on the street where we have lived for years"
        for words in ("irma", "tacos", "irma wind")
    ]
    wanted = {"min_text": 50, "duplicates": False}
    for _ in range(30):
        key = f"post{chance.randrange(12)}"
        event.add({"id": key, "text": chance.choice(texts)})
        match chance.randrange(8):
            case 0:
                event.forget(ids=key)
                event.allow(ids=key)
            case 1:
                event.label({key: chance.random() < 0.5})
            case 2:
                event = Workspace(**dict(fresh.settings), note=print).event("e")
                event.refit()
        while (page := event.changes(after, limit=2, **wanted))[0]:
            held |= {change["id"]: change["tweet"] for change in page[0]}
            after = page[1]
        shown = {key: (each["text"], each["text_score"]) for key, each in held.items() if each}
        assert shown == {each.id: (each.text, each.text_score) for each in event.tweets(**wanted)}
    assert None in held.values()


def test_it_says_nothing_of_what_never_passed_and_refuses_a_stale_cursor(event, monkeypatch):
    event.add({"id": "a", "text": "irma"})
    _, after = event.changes("now", filter="related")
    event.add({"id": "b", "text": "Best tacos in town"})
    assert event.changes(after, filter="related") == ([], after)
    event.forget(ids="a")
    assert event.changes(after, filter="related")[0] == [{"op": "remove", "id": "a", "tweet": None}]
    with pytest.raises(ConflictError, match="another filter"):
        event.changes(after, filter="impact")
    monkeypatch.setattr(feeds, "KEPT_DAYS", 0.2 / 86_400)
    monkeypatch.setattr(feeds, "HOUR", -1)
    time.sleep(0.3)
    with pytest.raises(ConflictError, match="days old"):
        event.changes(after, filter="related")


def test_as_server_sent_events(fresh, event):
    def first_event(client, **headers):
        headers["accept"] = "text/event-stream"
        with client.stream("GET", "/v1/events/e/changes", headers=headers) as reply:
            event.add({"id": f"post{event.overview.tweets}", "text": "irma"})
            for line in reply.iter_lines():
                if line.startswith("id: "):
                    cursor = line[4:]
                elif line.startswith("data: "):
                    return cursor, json.loads(line[6:])["id"]
        return None

    with fresh.serving() as client:
        cursor, key = first_event(client)
        assert (key, first_event(client, **{"last-event-id": cursor})[1]) == ("post0", "post1")


def test_gdal_opens_it_as_layers(fresh, event, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    fresh.environment.update({"GEOSIFT_API_KEY": "all", "GEOSIFT_READ_KEY": "reader"})
    point = {"lon": -80.2, "text": "irma"}
    event.add(
        [
            point | {"id": f"p{n}", "lat": 25 + n / 10, "created_at": f"2017-09-10T{n:02}:00Z"}
            for n in range(20)
        ]
    )
    event.add({"text": "We are trapped on our roof at 9200 Tidwell Rd, send a boat"})
    with fresh.apart.serving() as client:  # GDAL keeps this process's interpreter waiting
        assert client.get("/ogc").status_code == 401
        url = f"OAPIF:{client.base_url}/ogc"

        def read(layer, url=url, **options):
            meta, _, _, columns = pyogrio.raw.read(url, layer=layer, PAGE_SIZE=7, **options)
            return dict(zip(meta["fields"], columns, strict=True))

        assert len(read("e", USERPWD="x:reader")["text"]) == 21
        url += "?key=reader"
        assert list(read("e", url, bbox=(-81, 25.05, -80, 25.25))["id"]) == ["p1", "p2"]
        assert "help" in read("e.incidents", url)["tags"][0]
        assert len(read("e.impact", url)["text"]) == 1
        for period, count in {"2017-09-10T03:00:00Z": 1, "2017-09-10T18:00:00Z/..": 2}.items():
            page = client.get(
                "/ogc/collections/e/items", params={"datetime": period, "key": "reader"}
            )
            assert (page.json()["numberMatched"], "reader" in page.text) == (count, False)
