"""What is deleted or forgotten leaves the disk, and stays away."""

import struct

import pytest

from benchmarks.harness import wait_until, write
from geosift.demo.storm import LANDFALL, TERMS
from geosift.errors import NotFoundError
from geosift.events.definition import Definition
from geosift.tweets.record import Tweet
from tests.events.conftest import PLAIN
from tests.files import CASES, lines
from tests.samples import STORM, add, listed, village

ID = "906867000000000001"
DID = "did:plc:aaaaaaaaaaaaaaaaaaaaaaaa"


def parts(name):
    """A case's post, and the rest."""
    post, _, rest = (CASES / name).read_text().partition("\n")
    return post, rest


@pytest.mark.parametrize(
    "notice",
    [
        {"delete": {"status": {"id_str": ID}}},
        {"id": ID, "action": "delete", "reason": "protected"},
        {"user_delete": {"id": 7}},
        {"data": {"user_protect": {"user": {"id": "7"}}}},
        {"data": {"drop": {"tweet": {"id": ID}}}},
        {"data": {"tweet_edit": {"tweet": {"id": "9"}, "edit_tweet_ids": [ID, "9"]}}},
    ],
)
def test_a_notice_takes_its_tweet_off_the_disk_and_keeps_it_out(event, send, traces, notice):
    post, _ = parts("twitter-compliance.jsonl")
    send(post)
    assert len(traces(b"at home", ID.encode())) == 2
    assert send(lines(notice)).deleted == 1
    assert (send(post).withheld, listed(event), traces(b"at home", ID.encode())) == (1, [], set())


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    ("name", "left"),
    [
        ("twitter-compliance.jsonl", []),
        ("jetstream-account-deleted.jsonl", []),
        ("twitter-edit.jsonl", ["hurricane: safe now"]),
        ("twitter-scrub-geo.jsonl", ["hurricane at home"]),
    ],
)
def test_notices_hold_in_one_file_or_in_two(event, send, traces, name, left, together):
    for content in [name] if together else [*parts(name), parts(name)[0]]:
        assert send(content).rejected == 0
    assert [(tweet["text"], tweet["lat"]) for tweet in listed(event)] == [
        (text, None) for text in left
    ]
    assert traces(b"12 Elm", struct.pack(">d", 25.77), struct.pack("<d", 25.77)) == set()


def test_scrubbing_spares_later_tweets_and_other_people(event, send):
    send("twitter-scrub-geo.jsonl")
    point = {"text": "a", "lat": 1, "lon": 2}
    send(lines(point | {"id": f"{ID[:-1]}2", "user_id": "7"}, point | {"id": "5", "user_id": "8"}))
    assert [tweet["lat"] for tweet in listed(event)] == [None, 1, 1]


def test_an_account_that_comes_back_may_post_again(event, send):
    send("jetstream-account-deleted.jsonl")
    send(lines({"did": DID, "kind": "account", "account": {"active": True}}))
    assert send(parts("jetstream-account-deleted.jsonl")[0]).added == 1


def test_a_post_that_is_not_public_is_never_read(fresh, event, traces):
    for command in (["event", "add", "e"], ["convert"]):
        done = fresh.attempt(*command, CASES / "mastodon-private.jsonl")
        assert (done.returncode, "Elm" in done.stdout) == (0, False)
        assert "1 posts were left out, since they are not public" in done.stderr
    assert (listed(event), traces(b"12 Elm")) == ([], set())


def test_a_server_erases_a_large_events_deleted_tweet_meanwhile(fresh, event, traces):
    add(event, [*STORM[:400], Tweet(id="x", text="odessa qqzzxxvv")])
    with fresh.serving() as client:
        client.post("/v1/events/e/tweets", json={"delete": {"status": {"id": "x"}}})
        assert client.get("/v1/events/e/tweets").json()["total"] == 400
        wait_until(lambda: not event.state().unerased)
    assert traces(b"qqzzxxvv") == set()


def test_an_event_forgets_until_it_is_told_to_allow(fresh, event, traces, tmp_path):
    path = write(tmp_path / "t.jsonl", village())
    fresh.run("event", "add", "e", path)
    fresh.run("event", "forget", "e", "--user", "villager1", "--id", "v0")
    assert "6 tweets were left out" in fresh.attempt("event", "add", "e", path).stderr
    later = [Tweet(user_id="901", text="by the id alone"), Tweet(id="v1", text="no author")]
    assert (add(event, later).withheld, len(listed(event)), traces(b"villager1")) == (2, 24, set())

    fresh.run("event", "allow", "e", "--user", "901")
    assert "5 added" in fresh.run("event", "add", "e", path)
    fresh.run("event", "allow", "e", "--id", "v0")
    assert "1 added" in fresh.run("event", "add", "e", path)
    with pytest.raises(NotFoundError):
        event.allow(["v0"], [])


def test_a_region_forgets_until_it_is_told_to_allow_and_so_do_its_events(
    fresh, events, traces, tmp_path
):
    path = write(tmp_path / "t.jsonl", village())
    fresh.run("region", "build", "r", path)
    event = events.create("e", PLAIN.model_copy(update={"region": "r"}))
    add(event, [Tweet(user_id="901", text="good morning")])
    [before] = listed(event)

    fresh.run("region", "forget", "r", "--user", "villager1")
    assert (before["location_source"], listed(event)[0]["lat"]) == ("predicted", None)
    assert "r: 25 tweets" in fresh.run("region", "add", "r", path)
    assert "r: 25 tweets" in fresh.run("region", "build", "r", path, "--replace")
    assert traces(b"villager1") == set()
    fresh.run("region", "allow", "r", "--user", "villager1")
    assert "r: 30 tweets" in fresh.run("region", "add", "r", path)


def test_a_region_obeys_notices_and_remembers_them(fresh, regions):
    post, notice = parts("twitter-scrub-geo.jsonl")
    regions.build("r", village())
    sizes = [fresh.run("region", "add", "r", "-", stdin=each)[:5] for each in (post, notice, post)]
    assert sizes == ["r: 31", "r: 30", "r: 30"]


@pytest.mark.parametrize("model", ["word2vec", "semantic"])
def test_forget_leaves_no_trace_on_disk(events, tagger, traces, model):
    marks = (b"qqzzxxvv", b"hiddenhandle")
    event = events.create("e", Definition(terms=TERMS, text_model=model))
    secrets = [
        Tweet(user="HiddenHandle", created_at=LANDFALL, text=f"odessa qqzzxxvv is on fire {n}")
        for n in range(12)
    ]
    add(event, STORM[500:1000] + secrets)
    assert len(traces(*marks)) == 2
    assert event.forget([], ["@hiddenhandle"]) == 12
    assert (traces(*marks), len(listed(event))) == (set(), 500)
    with pytest.raises(NotFoundError):
        event.forget(["absent"], [""])


def test_forgetting_an_id_spares_the_next_owner_of_its_handle(event):
    signed = [("ann", "1"), ("anna", "1"), ("ann", "2")]
    add(event, [Tweet(user=user, user_id=key, text=f"by {user}{key}") for user, key in signed])
    assert event.forget([], ["1"]) == 2
    assert [tweet["user_id"] for tweet in listed(event)] == ["2"]
