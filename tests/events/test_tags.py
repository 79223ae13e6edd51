import csv
import json

import pytest

from geosift import UnavailableError, Workspace
from geosift.events import scoring
from tests.files import CASES

CALL = "My mother is 84 and needs oxygen, she is trapped upstairs and the water is rising"


@pytest.fixture
def space(fresh, tagger):
    return Workspace(**dict(fresh.settings), note=print)


@pytest.fixture
def event(space):
    return space.create_event("e", terms=["harvey"])


@pytest.mark.parametrize("model", ["semantic", "word2vec"])
def test_every_call_for_help_passes_impact(space, model):
    event = space.create_event("e", terms=["odessa"], text_model=model)
    event.add([CASES / "posts25.csv", CASES / "sms.csv"])
    rows = csv.DictReader((CASES / "posts25.csv").read_text("utf-8").splitlines())
    calls = {row["id"] for row in rows if "help" in row["want_tag"]} | {
        f"SM00{n}" for n in range(1, 7)
    }
    assert calls <= {each.id for each in event.tweets(filter="impact")}


def test_a_gas_leak_and_a_sinkhole_are_incidents_and_advice_is_not(event):
    reports = {
        "Gas leak at 2510 Brown St": ["fire"],
        "Smell of gas, feeling dizzy, 1120 Marlborough St": ["fire"],
        "Sinkhole opened up at 6th and Spruce": ["destruction"],
    }
    others = ["If you smell gas, leave at once", "There was no gas leak", "Gas is $4 a gallon"]
    event.add([{"text": text} for text in [*reports, *others]])
    assert {each.text: each.tags for each in event.incidents()} == reports
    assert [each.tags for each in event.briefing().urgent] == [["fire"]] * 2


def test_urgency_sorts_and_names_its_words(event):
    texts = [CALL, "We need a ride to the shelter, can someone pick us up", "Power is out", "Tacos"]
    event.add([{"text": text} for text in texts[::-1]])
    found = event.tweets(sort="-urgency")
    assert [each.text for each in found] == texts
    assert found[0].urgency > 80 > found[1].urgency >= 40 > found[2].urgency > found[3].urgency == 0
    assert all(
        word in " ".join(found[0].urgent_words) for word in ("84", "oxygen", "trapped", "rising")
    )
    assert len(event.tweets(min_urgency=40)) == 2


def test_a_filter_can_move_the_cut(event):
    event.add(
        [
            {"text": text}
            for text in (CALL, "The street is flooded", "It is raining", "Tacos for lunch")
        ]
    )
    for least in (0.001, 0.5, 0.99):
        expected = {each.id for each in event.tweets() if each.flood_chance >= least}
        assert {each.id for each in event.tweets(tag="flood", min_chance=least)} == expected
    assert len(event.tweets(tag="flood", min_chance=0.001)) > len(event.tweets(tag="flood"))


def test_a_correction_holds_at_once_is_exported_and_teaches(fresh, space, event, tmp_path):
    event.add(
        [
            {"id": f"p{n}", "text": f"Code kapok at the {place}"}
            for n, place in enumerate(["mill", "pier", "school", "depot"])
        ]
    )
    event.add([{"id": "call", "text": CALL}, {"id": "lunch", "text": "Lunch at the pier"}])
    assert event.correct("p0", help=True).tags == ["help"]
    fresh.run("event", "correct", "e", "p1", "--add", "help")
    with fresh.serving() as client:
        assert (
            client.put("/v1/events/e/tweets/p2/tags", json={"help": True}).json()["urgency"] >= 40
        )
        assert client.put("/v1/events/e/tweets/p2/tags", json={"halp": True}).status_code == 422
    assert {each.id for each in event.tweets(filter="impact")} == {"p0", "p1", "p2", "call"}
    event.refit()
    assert {each.id for each in event.tweets(tag="help")} == {"p0", "p1", "p2", "p3", "call"}

    event.export(tmp_path / "all.csv")
    copy = space.create_event("copy", terms=["harvey"])
    copy.add(tmp_path / "all.csv")
    assert [each.corrections for each in copy.tweets(q="mill")] == [{"help": True}]
    assert event.correct("p0", help=None).corrections is None


def test_taking_help_from_one_post_hides_no_other_plain_call(event):
    event.add([{"id": f"p{n}", "text": f"{CALL} at {n}00 Oak St"} for n in range(1, 5)])
    for key in ("p1", "p2", "p3"):
        event.correct(key, help=False)
    event.refit()
    assert [each.id for each in event.tweets(tag="help")] == ["p4"]


def test_without_the_model_it_says_so_and_loses_no_tweet(fresh, space, event, monkeypatch):
    def absent(_):
        raise UnavailableError("the text model could not be fetched")

    with monkeypatch.context() as offline:
        offline.setattr(scoring, "load", absent)
        done = fresh.attempt("event", "add", "e", CASES / "sms.csv")
        assert "stored, but not yet scored: the text model" in done.stderr
        fresh.run("event", "create", "plain", "--terms", "x", "--text-model", "word2vec")
        assert "may be missed" in fresh.attempt("event", "add", "plain", CASES / "sms.csv").stderr
    assert len(event.tweets(tag="help")) == 6
    fresh.run("event", "refit", "plain")
    assert json.loads(fresh.run("event", "show", "plain", "--json"))["untagged"] == 0
