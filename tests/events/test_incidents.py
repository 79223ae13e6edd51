import json
import random

import pytest

from geosift import ConflictError, NotFoundError, Workspace
from tests.files import CASES

CALL = "Family trapped by rising water at {}, please send a boat"


@pytest.fixture
def event(fresh, tagger):
    return Workspace(**dict(fresh.settings), note=print).create_event("e", terms=["harvey"])


def post(key, text, hour=0, **fields):
    return {
        "id": key,
        "user": key,
        "text": text,
        "created_at": f"2017-08-{27 + hour // 24}T{hour % 24:02}:00Z",
    } | fields


def groups(event):
    return sorted(
        sorted(t.id for t in event.incident(each.id).tweets) for each in event.incidents()
    )


def test_three_families_are_three_incidents(event):
    event.add(CASES / "three_families.csv")
    assert groups(event) == [["d0"], ["d1"], ["d2"], ["g0"], ["g1"]]


@pytest.mark.parametrize(
    ("one", "other", "is_one"),
    [
        ("9200 Tidwell Rd", "9200 tidwell", True),
        ("9200 Tidwell Rd", "9200 TIDWELL ROAD, Houston", True),
        ("Greens Rd and Imperial Valley Dr", "Imperial Valley & Greens", True),
        ("9200 Tidwell Rd apt 4", "9200 Tidwell Rd", True),
        ("9200 Tidwell Rd", "9214 Tidwell Rd", False),
        ("9200 Tidwell Rd apt 4", "9200 Tidwell Rd apt 14", False),
        ("120 N Main St", "120 S Main St", False),
        ("120 Oak St", "120 Oak Ave", False),
        ("120 Oak St", "120 Oak Hollow St", False),
        ("12A Oak St", "12B Oak St", False),
        ("Tidwell Rd", "Tidwell Rd", False),
    ],
)
def test_which_places_are_one(event, one, other, is_one):
    event.add(post("a", CALL.format(one)))
    event.add(post("b", f"My aunt needs rescue at {other}. She is on her roof", 1))
    assert groups(event) == ([["a", "b"]] if is_one else [["a"], ["b"]])


def test_two_house_numbers_are_never_one_incident(event):
    chance = random.Random(0)
    forms = [
        CALL,
        "RT @a: " + CALL,
        "{} flooded, 2 kids need rescue",
        "Atrapados en {}, ayuda por favor",
    ]
    numbers = {f"p{n}": chance.choice([120, 122, 1200]) for n in range(60)}
    posts = [post(key, chance.choice(forms).format(f"{n} Oak St")) for key, n in numbers.items()]
    for start in range(0, 60, 20):
        event.add(posts[start : start + 20])
    assert sorted(len({numbers[key] for key in group}) for group in groups(event)) == [1, 1, 1]


def test_what_an_incident_shows(event):
    event.add(
        [
            post("a", "9200 Tidwell Rd is flooded"),
            post("b", CALL.format("9200 Tidwell Rd"), 1, lat=29.85, lon=-95.26),
            post("c", "RT @b: " + CALL.format("9200 Tidwell Rd"), 2),
            post("d", "Una familia atrapada en 9200 Tidwell Rd necesita rescate", 3),
            post("e", "Update: the family at 9200 Tidwell Rd has been rescued, all safe", 4),
            post("later", CALL.format("9200 Tidwell Rd") + " again", 90),
        ]
    )
    [incident] = event.incidents(until="2017-08-28")
    assert (incident.reports, incident.authors, incident.status, incident.lat) == (
        5,
        3,
        "new",
        29.85,
    )
    assert (incident.tweet, incident.cleared_tweet, incident.first_at.hour) == ("b", "e", 0)
    assert {"help", "flood"} <= set(incident.tags)
    assert {each.incident for each in event.tweets(until="2017-08-28")} == {incident.id}
    assert len(event.incidents()) == 2


def test_work_is_kept_through_refits_and_a_new_report_reopens(event):
    event.add(post("a", CALL.format("9200 Tidwell Rd")))
    event.edit_incident(1, assignee="Boat 3", note="Launched", by="Desk", version=0)
    with pytest.raises(ConflictError, match="changed by Desk"):
        event.edit_incident(1, assignee="Boat 5", version=0)
    event.edit_incident(1, status="resolved", lat=29.8, lon=-95.2)
    event.add(post("c", "RT @a: " + CALL.format("9200 Tidwell Rd"), 2))
    event.correct("a", help=False, flood=False)
    event.refit()
    [kept] = event.incidents(near=(29.8, -95.2), status="resolved")
    assert (kept.assignee, kept.notes[0].by, kept.reports, kept.location_source) == (
        "Boat 3",
        "Desk",
        2,
        "staff",
    )
    event.add(post("b", "Still waiting for rescue at 9200 Tidwell, we are on the roof", 3))
    again = event.incident(1)
    assert (again.status, again.reopened, len(again.history)) == ("new", True, 3)


def test_merging_and_splitting_hold(event):
    event.add([post(f"p{n}", CALL.format(f"{n}00 Oak St"), n) for n in (1, 2, 3)])
    event.edit_incident(1, status="resolved")
    event.edit_incident(2, assignee="Boat 3", note="On its way")
    merged = event.merge_incidents(1, [2, 3])
    assert (merged.status, merged.assignee, merged.notes[0].text) == (
        "assigned",
        "Boat 3",
        "On its way",
    )
    assert (event.incident(2).id, event.split_incident(1, "p3").id) == (1, 4)
    event.refit()
    event.add(post("p4", "300 Oak St needs rescue, kids on the roof", 5))
    assert groups(event) == [["p1", "p2"], ["p3", "p4"]]


def test_forget_reaches_incidents_and_a_phone_number_in_any_form(event, traces):
    event.add(CASES / "sms.csv")
    assert len(event.incidents(tag="help")) == 6
    [incident] = event.incidents(q="Bissonnet")
    event.edit_incident(incident.id, note="Rang Zyxwv back")
    event.changes(of="incidents")
    event.forget(users="(713) 555-0104")
    with pytest.raises(NotFoundError):
        event.incident(incident.id)
    assert traces(b"Zyxwv", b"Bissonnet", b"5550104", b"Braeswood") == {b"Braeswood"}


def test_over_http_with_a_briefing_whose_text_stays_text(fresh, event, tmp_path):
    hostile = CALL.format("9200 Tidwell Rd") + " <b>|[x](y)"
    event.add(
        [post("a", hostile, lat=29.85, lon=-95.26), post("b", "Big tree down across Yale St")]
    )
    with fresh.serving() as client:
        url = "/v1/events/e/incidents"
        first = client.get(url, params={"limit": 1}).json()
        assert (first["total"], first["incidents"][0]["tweet"]) == (2, "a")
        [tree] = client.get(url, params={"cursor": first["next"]}).json()["incidents"]
        change = {"status": "resolved", "version": 0}
        assert [client.patch(f"{url}/{tree['id']}", json=change).status_code for _ in "12"] == [
            200,
            409,
        ]
        assert client.get(url, params={"format": "csv", "status": "new"}).text.count("Tidwell") == 2
        facts, page, markdown = (
            client.get("/v1/events/e/briefing", params={"format": form})
            for form in ("json", "html", "markdown")
        )
    assert [
        [each["tweet"] for each in facts.json()[part]] for part in ("urgent", "new", "resolved")
    ] == [["a"], ["a", "b"], ["b"]]
    assert [each["count"] for each in facts.json()["by_area"]] == [1, 1]
    assert ("&lt;b&gt;" in page.text, "tweet=a" in page.text) == (True, True)
    assert r"\<b\>\|\[x\](y)" in markdown.text
    assert "Open and urgent: 1" in fresh.run("event", "briefing", "e")
    assert (
        json.loads(fresh.run("event", "incident", "e", tree["id"], "--note", "x"))["version"] == 2
    )
    assert len(fresh.run("event", "incidents", "e", "--tag", "help").splitlines()) == 1


def test_raters_agreement_is_lights_kappa_and_survives_an_export(fresh, event, tmp_path):
    event.add([post(f"p{n}", f"note {n}") for n in range(4)])
    for rater, marks in {"ann": "1100", "bob": "1100", "cy": "1000"}.items():
        event.label({f"p{n}": mark == "1" for n, mark in enumerate(marks)}, by=rater)
    found = event.agreement()
    assert found.kappa == pytest.approx((1 + 0.5 + 0.5) / 3)
    assert [each.id for each in found.differences] == ["p1"]
    assert [each.label for each in event.tweets(sort="arrival")] == [True, True, False, False]
    event.export(tmp_path / "all.csv", sort="arrival")
    copy = Workspace(**dict(fresh.settings), note=print).create_event("copy", terms=["harvey"])
    copy.add(tmp_path / "all.csv")
    assert copy.agreement() == found
    assert "0.667" in fresh.run("event", "agreement", "e")
