"""The synthetic storm as it happens: a Jetstream of our own, which the server follows."""

import contextlib
import itertools
import threading
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

import orjson
from websockets import ConnectionClosed, Request, Response
from websockets.sync.server import ServerConnection, serve

from geosift.demo import storm
from geosift.demo.region import NAME, TWEETS
from geosift.errors import ConflictError
from geosift.events.definition import Definition
from geosift.settings import Settings
from geosift.tweets.networks.bluesky import POSTS
from geosift.tweets.networks.nested import Json
from geosift.workspace import Workspace

LIVE_NAME = "demo-live"
_POSTS_A_SECOND, _DID = 8, "did:web:"


@contextlib.contextmanager
def playing(space: Workspace) -> Iterator[Settings]:
    """Makes the event anew, and gives the settings with which a server follows it."""
    if LIVE_NAME in space.events.names():
        if not space.events.open(LIVE_NAME).overview().synthetic:
            raise ConflictError(
                f"your own event is named {LIVE_NAME!r}; set GEOSIFT_HOME elsewhere"
            )
        space.events.delete(LIVE_NAME)
    if any(space.events.open(name).overview().bluesky for name in space.events.names()):
        raise ConflictError("your own event follows Bluesky; set GEOSIFT_HOME elsewhere")
    space.events.create(
        LIVE_NAME, Definition(terms=storm.TERMS, region=NAME, synthetic=True, bluesky=True)
    )
    with serve(_play, "127.0.0.1", 0, process_request=_profiles) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.socket.getsockname()[1]}"
        yield space.settings.model_copy(update={"jetstream_url": url, "bluesky_api_url": url})


def _play(connection: ServerConnection) -> None:
    """From landfall on, and round again."""
    every = storm.storm_tweets(6_000, TWEETS)
    posts = [each for each in every if each.created_at and each.created_at >= storm.LANDFALL]
    cursor = _query(connection.request).get("cursor", ["0"])[0]
    with contextlib.suppress(ConnectionClosed):
        for number in itertools.count(int(cursor)):
            post, now = posts[number % len(posts)], datetime.now(UTC)
            commit = {"seq": number, "did": f"{_DID}{post.user}", "time": now, "rkey": str(number)}
            commit |= {
                "collection": POSTS,
                "operation": "create",
                "record": {"text": post.text, "createdAt": now},
            }
            connection.send(orjson.dumps({"$type": "message", "payload": commit}), text=True)
            time.sleep(1 / _POSTS_A_SECOND)


def _profiles(connection: ServerConnection, request: Request) -> Response | None:
    if not (actors := _query(request).get("actors")):
        return None
    return connection.respond(200, orjson.dumps({"profiles": list(map(_profile, actors))}).decode())


def _profile(did: str) -> Json:
    account = storm.synthetic_account(did.removeprefix(_DID))
    names = {"handle": "user", "followersCount": "followers_count", "postsCount": "statuses_count"}
    return {"did": did} | {name: account[field] for name, field in names.items()}


def _query(request: Request | None) -> dict[str, list[str]]:
    return parse_qs(urlsplit(request.path if request else "").query)
