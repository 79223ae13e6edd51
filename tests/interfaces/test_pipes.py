"""A pipe never waits on a later row."""

import json
import subprocess

import pytest

from benchmarks.harness import wait_until
from tests.events.conftest import PLAIN
from tests.samples import listed

PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


@pytest.mark.parametrize(
    ("command", "sent"),
    [
        ("convert -", "id,text,date\nt,the pier,03/04/2017\n"),
        ("convert - --column id=1 --column text=2", "t,the pier\n"),
        ("locate - --region village --method vote", '{"id": "t", "text": "the pier"}\n'),
    ],
)
def test_each_row_is_answered_while_the_pipe_is_open(geosift, command, sent):
    with geosift.start(*command.split(), **PIPES) as process:
        print(sent, end="", file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["id"] == "t"
        process.communicate()


def test_a_tweet_with_an_ambiguous_date_is_stored_at_once_without_it(fresh, events):
    event = events.create("e", PLAIN)
    with fresh.start("event", "add", "e", "-", **PIPES) as process:
        print("text,date\nfirst,03/04/2017", file=process.stdin, flush=True)
        wait_until(lambda: listed(event))
        _, notes = process.communicate("shows the order,13/04/2017\nlast,05/04/2017\n")
    assert [str(t["created_at"])[:10] for t in listed(event)] == [
        "None",
        "2017-04-13",
        "2017-04-05",
    ]
    assert "1 tweets have no time" in notes
