"""Only a true copy is hidden, and only behind a tweet that is shown."""

from datetime import UTC, datetime, timedelta

import pytest

from geosift.tweets.record import Tweet
from tests.samples import add, listed

CLOSURE = (
    "Water is over the sea wall at the north end of Heron Street and the police have now closed "
    "the whole road"
)


def ids(event, **conditions):
    return [tweet["id"] for tweet in listed(event, **conditions)]


def test_families_that_use_the_same_words_are_all_shown(event, send):
    send("three_families.csv")
    assert ids(event, filter="impact", min_text=0) == ["d0", "d1", "d2", "g0", "g1"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (f"{CLOSURE} past exit 12", f"{CLOSURE} past exit 13"),
        (f"{CLOSURE}, ask for Maria", f"{CLOSURE}, ask for Mario"),
        (f"{CLOSURE}, find @maria", f"{CLOSURE}, find @mario"),
        (f"@maria is stuck. {CLOSURE}", f"@mario is stuck. {CLOSURE}"),
        (f"{CLOSURE} https://x.test/maps/1,2", f"{CLOSURE} https://x.test/maps/3,4"),
        (f"{CLOSURE} राम", f"{CLOSURE} रमा"),
        ("power is out", "power is out"),
        ("We are trapped in our house by flood water and need rescue",) * 2,
    ],
)
def test_different_reports(event, one, other):
    add(event, [Tweet(id="a", user="ann", text=one), Tweet(id="b", user="bob", text=other)])
    assert ids(event, duplicates=False) == ["a", "b"]


@pytest.mark.parametrize("order", [1, -1])
def test_copies_and_retweets_point_to_their_original_whichever_comes_first(event, order):
    tweets = [
        Tweet(id="own", user="Ann", lat=1, lon=2, text=f"{CLOSURE} https://t.co/a"),
        Tweet(id="cut", user="bob", text=f"RT @ann: {CLOSURE[:97]}…"),
        Tweet(id="whole", user="cy", text=f"RT @ann: {CLOSURE}"),
        Tweet(id="news", user="di", created_at="2020-01-01T00:00Z", text=f"{CLOSURE} again"),
        Tweet(
            id="shout",
            created_at="2020-01-02T00:00Z",
            text=f"@a @b {CLOSURE.upper()} AGAIN! via @di",
        ),
        Tweet(id="other", user="ed", text=f"RT @ann: {CLOSURE[:70]} no one is…"),
    ]
    for tweet in tweets[::order]:
        add(event, [tweet])
    originals = {tweet["id"]: tweet["duplicate_of"] for tweet in listed(event)}
    assert originals == dict.fromkeys(originals) | {"cut": "own", "whole": "own", "shout": "news"}
    assert set(ids(event, duplicates=False)) == {"own", "news", "other"}


def test_one_copy_is_shown_among_those_that_pass(event):
    now = datetime.now(UTC)
    times = [now - timedelta(hours=hours) for hours in (1, 26, 2)]
    add(
        event,
        [Tweet(id=f"t{n}", user="dot", created_at=at, text=CLOSURE) for n, at in enumerate(times)],
    )
    assert ids(event, duplicates=False) == ["t1"]
    assert ids(event, duplicates=False, since="3h") == ["t2"]


def test_a_copy_is_shown_once_its_original_is_edited(event):
    add(event, [Tweet(id=key, user=key, text=CLOSURE) for key in "ab"])
    add(event, [Tweet(id="a", text="It has reopened")])
    assert ids(event, duplicates=False) == ["a", "b"]
