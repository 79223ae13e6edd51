import json
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geosift.errors import UnavailableError
from geosift.live.alerts import message
from geosift.live.alerts.alerts import Alerts
from geosift.live.network import public_only
from tests.live.services import eventually


def call(number, **fields):
    text = f"We are trapped by rising water at {number} Tidwell Rd, please send a boat"
    return {"id": f"post{number}", "text": text} | fields


@pytest.fixture
def event(space, web):
    web.routes["/hook"] = lambda _: (200, "")
    return space.create_event("e", terms=["flood"])


@pytest.fixture
def news(space, event, web):
    """Lets the alert `a` look once, and gives the messages that it sent."""

    def look():
        before = len(web.asked)
        Alerts(space.events.open("e"), space.settings).send_news("a")
        return [json.loads(each.body)["message"] for each in web.asked[before:]]

    return look


def test_each_new_match_is_told_once_and_nothing_old_is(event, web, news):
    event.add(call(100))
    event.alert("a", f"json://{web.host}/hook")
    event.add([call(200), call(300), {"text": "Best tacos in town"}])
    [burst] = news()
    assert [f"id post{n})" in burst for n in (100, 200, 300)] == [False, True, True]
    event.add([call(n, created_at="2017-08-27T12:00Z") for n in range(400, 440)])
    event.add(call(200, followers_count=5))
    event.refit()
    assert news() == []


def test_a_message_is_tried_until_it_is_delivered(site, event, web):
    event.alert("a", f"json://{web.host}/hook?-token=sesame")
    web.routes["/hook"] = lambda _: (500, "")
    with site.serving() as client:
        assert client.post("/v1/events/e/alerts/a/test").status_code == 503
        client.post("/v1/events/e/tweets", json=[call(100)])
        eventually(lambda: event.alerts()[0].last_error)
        web.routes["/hook"] = lambda _: (200, "")
        eventually(lambda: event.alerts()[0].last_sent_at)
        assert "100 Tidwell Rd" in json.loads(web.asked[-1].body)["message"]
        assert "sesame" not in client.get("/v1/events/e/alerts").text + site.run(
            "event", "show", "e"
        )


def test_an_incident_is_told_of_again_when_it_grows_more_urgent(event, web, news):
    event.alert("a", f"json://{web.host}/hook", of="incidents")
    event.add({"text": "Water is in the house at 9200 Tidwell Rd, the whole street is flooded"})
    assert len(news()) == 1
    event.add({"text": "9200 Tidwell Rd is flooded"})
    assert news() == []
    event.add(call(9200))
    [again] = news()
    assert "(incident 1)" in again


@pytest.mark.parametrize("is_asked", [False, True])
def test_phone_numbers_go_only_if_asked_for(event, web, news, is_asked):
    event.alert("a", f"json://{web.host}/hook", phone_numbers=is_asked)
    text = "Trapped on the roof at 9200 Tidwell Rd, call (713) 555-0188"
    event.add({"user": "+17135550101", "text": text})
    [sent] = news()
    assert ("0101" in sent.partition("id ")[0], "555-0188" in sent, "9200" in sent) == (
        is_asked,
        is_asked,
        True,
    )


@given(
    st.lists(st.sampled_from(["<!channel>", "@here", "[a](b)", "\n# x", "<at>", "`", " "])).map(
        "".join
    ),
    st.integers(100, 400),
)
def test_a_posts_text_stays_text_and_fits(text, room):
    record = dict.fromkeys(["id", "text", "user", "mention"], text) | {
        "lat": None,
        "urgency": 50,
        "tags": [],
    }
    body = message.body([record] * 3, 5, room, phone_numbers=False)
    assert not set(body) & set("<>@[]`")
    assert len(body) <= room
    assert body.splitlines()[-1] == f"and {6 - len(body.splitlines())} more"


def test_the_guard_checks_each_connection(space, web):
    """Even if a name passed when it was given."""
    with public_only(space.settings), pytest.raises(PermissionError):
        socket.create_connection(web.server_address)
    listed = space.settings.model_copy(update={"private_hosts": "127.0.0.1"})
    with public_only(listed):
        socket.create_connection(web.server_address).close()


def test_the_commands(site, event, web):
    site.run("event", "alert", "e", "a", "--to", f"json://{web.host}/hook", "--test")
    assert json.loads(web.asked[-1].body)["title"] == "e, a: a test"
    web.routes.clear()
    with pytest.raises(UnavailableError, match="refused"):
        event.test_alert("a")
    site.run("event", "alert", "e", "a", "--delete")
    assert event.alerts() == []
