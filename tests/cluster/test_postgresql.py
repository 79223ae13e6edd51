import threading

import psycopg
import pytest

from geosift.errors import ConflictError, UnavailableError
from geosift.events.catalog import Events
from geosift.events.reading.filters import Listing
from geosift.tweets.record import Tweet
from tests.events.conftest import PLAIN
from tests.samples import STORM, add, listed


@pytest.fixture
def event(shared):
    event = Events(shared.settings).create("e", PLAIN)
    add(event, STORM[:50])
    return event


def test_work_stops_when_its_lock_is_lost(event, postgresql):
    with pytest.raises(UnavailableError), event.scoring.alone():  # noqa: PT012
        postgresql.kill()
        postgresql.start()
        event.scoring.refit(force=True)
    event.refit()
    assert len(listed(event)) == 50


def test_forget_says_so_if_any_events_export_keeps_the_old_rows(event, shared):
    with Events(shared.settings).create("other", PLAIN).view() as view:
        view.page(Listing())
        with pytest.raises(ConflictError, match="export"):
            event.forget([STORM[0].id], [])
    assert len(listed(event)) == 49


def test_forget_outlasts_a_writer_in_another_database_and_the_planners_samples(
    event, shared, postgresql
):
    add(event, [Tweet(user="ann", text=f"qqzzxxvv {n}") for n in range(2)])
    url = shared.environment["GEOSIFT_DATABASE_URL"]
    with (
        psycopg.connect(url, autocommit=True) as own,
        psycopg.connect(postgresql.new_database()) as other,
    ):
        own.execute("ANALYZE")
        other.execute("SELECT pg_current_xact_id()")
        threading.Timer(2, other.commit).start()
        event.forget([], ["ann"])
    assert not [
        path for path in postgresql.flushed(url).iterdir() if b"qqzzxxvv" in path.read_bytes()
    ]


def test_a_wrong_password_is_named_but_not_shown(shared):
    url = shared.environment["GEOSIFT_DATABASE_URL"].replace("geosift:", "geosift:qqzz")
    [line] = shared.using(database_url=url).attempt("event", "list").stderr.splitlines()
    assert ("password authentication failed" in line, "qqzz" in line) == (True, False)
