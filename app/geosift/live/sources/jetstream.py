"""Bluesky, through Jetstream version 2. It sends every post, so the event's are picked here."""

import json
import re
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode

import numpy as np
import orjson
from websockets import ConnectionClosed, InvalidStatus
from websockets.sync.client import ClientConnection, connect

from geosift.events.storage import store
from geosift.events.storage.schema import tweets
from geosift.geolocation.options import MIN_CONFIDENCE
from geosift.live.retrying import RefusalError
from geosift.live.sources.fetching import PATIENCE_SECONDS, posts_in
from geosift.live.sources.follower import Follower
from geosift.places.kinds import PRECISE, Kind
from geosift.places.mentions.columns import find
from geosift.release import USER_AGENT
from geosift.relevance.text.terms import mention
from geosift.tweets.networks import bluesky
from geosift.tweets.networks.nested import Json, dig
from geosift.tweets.record import Tweet
from geosift.tweets.rows import Row
from geosift.tweets.times import parse_time
from geosift.tweets.values import mend_text

_PATH = "/xrpc/network.bsky.jetstream.subscribeEvents"
_GATHER_SECONDS, _MOST_AT_ONCE = 0.2, 5_000
_PINNED = (*PRECISE, Kind.LANDMARK)
_SERVER_CHANGE_OVERLAP_US = 5 * 10**6


def follow(follower: Follower) -> None:
    """The cursor has the server, its number for the last message, and that message's time."""
    url = follower.settings.jetstream_url
    if follower.cursor and follower.cursor["url"] != url:  # its numbers mean nothing here
        follower.cursor = {"url": url, "time": follower.cursor["time"]}
    with _connection(follower, url) as connection:
        for messages in _batches(connection, follower):
            if any(each.get("name") == "OutdatedCursor" for each in messages):
                follower.cursor["has_gap"] = True
            seen = follower.cursor.get("seq", -1)
            fresh = {each["seq"]: each for each in messages if _number(each) > seen}
            if not fresh:
                follower.deliver([], follower.cursor)
                continue
            first, last = (_time_of(fresh[end(fresh)]) for end in (min, max))
            if follower.cursor.pop("has_gap", False):
                since = follower.cursor.get("time")
                follower.report_gap(
                    since and parse_time(since), first, "Jetstream no longer has it"
                )
            cursor = {"url": url, "seq": max(fresh), "time": last.isoformat()}
            follower.deliver(_chosen(list(fresh.values()), follower), cursor, last)


def _connection(follower: Follower, url: str) -> ClientConnection:
    cursor, query = follower.cursor, dict[str, Any](collections=bluesky.POSTS)
    if cursor:
        microseconds = int(parse_time(cursor["time"]).timestamp() * 10**6)
        query["cursor"] = cursor.get("seq", microseconds - _SERVER_CHANGE_OVERLAP_US)
    try:
        return connect(
            f"{re.sub('^http', 'ws', url)}{_PATH}?{urlencode(query)}",
            user_agent_header=USER_AGENT,
            max_queue=4 * _MOST_AT_ONCE,
            max_size=2**22,
            close_timeout=1,
        )
    except InvalidStatus as refusal:
        reply = refusal.response
        if b"CursorTooOld" in reply.body and "seq" in cursor:
            follower.cursor = {"url": url, "time": cursor["time"], "has_gap": True}
            return _connection(follower, url)
        wait = reply.headers.get("retry-after", "")
        raise RefusalError(
            f"it answered {reply.status_code}", int(wait) if wait.isdecimal() else 0
        ) from None


def _batches(connection: ClientConnection, follower: Follower) -> Iterator[list[Json]]:
    """What came before a failure is given before it is raised."""
    heard_at = time.monotonic()
    while follower.is_running:
        frames, end, failure = list[bytes](), time.monotonic() + _GATHER_SECONDS, None
        try:
            while len(frames) < _MOST_AT_ONCE:
                frames.append(connection.recv(max(end - time.monotonic(), 0), decode=False))
        except TimeoutError:
            pass
        except ConnectionClosed as closed:
            failure = closed
        parsed = list(map(_parsed, frames))
        if frames or not failure:
            yield [each["payload"] for each in parsed if isinstance(each.get("payload"), dict)]
        if error := next((each["error"] for each in parsed if "error" in each), None):
            raise RefusalError(f"it sent the error {error!s:.40}")
        if failure:
            raise failure
        heard_at = time.monotonic() if frames else heard_at
        if time.monotonic() > heard_at + PATIENCE_SECONDS:  # Bluesky is never quiet for so long
            raise RefusalError("it has stalled")


def _parsed(frame: bytes) -> Json:
    try:
        value = orjson.loads(frame)
    except orjson.JSONDecodeError:  # it may hold half an emoji, which the slower parser takes
        try:
            value = json.loads(frame)
        except ValueError, RecursionError:
            value = None
    return value if isinstance(value, dict) else {}


def _number(message: Json) -> int:
    return message["seq"] if type(message.get("seq")) is int else -1


def _time_of(message: Json) -> datetime:
    try:
        return parse_time(message.get("time"))
    except ValueError:
        return datetime.now(UTC)


def _chosen(messages: list[Json], follower: Follower) -> list[Row]:
    """The posts that concern the event, and the edits and notices that concern its posts."""
    posts = [each for each in messages if each.get("collection") == bluesky.POSTS]
    texts = [bluesky.all_words(each.get("record")) for each in posts]
    is_wanted = mention(tuple(follower.definition.terms), texts)
    others = np.flatnonzero(~is_wanted)
    is_wanted[others[_local_reports([texts[row] for row in others], follower)]] = True
    wanted = [each for each, is_it in zip(posts, is_wanted.tolist(), strict=True) if is_it]

    def uri(post: Json) -> str:
        return mend_text(f"at://{post.get('did')}/{bluesky.POSTS}/{post.get('rkey')}")

    changed = {uri(each) for each in posts if each.get("operation") != "create"}
    authors = {mend_text(str(each.get("did"))) for each in messages if "account" in each}
    with follower.event.database.reading() as connection:
        held = store.held(connection, tweets.c.id, changed) + store.held(
            connection, tweets.c.user_id, authors
        )
    uris = {*(each.id for each in held), *map(uri, wanted)}
    dids = {*(each.user_id for each in held), *(str(each.get("did")) for each in wanted)}
    kept = (
        {"$type": "message", "payload": each}
        for each in messages
        # An account that comes back has no posts here by which to know it.
        if (
            uri(each) in uris
            if "rkey" in each
            else str(each.get("did")) in dids or dig(each, "account", "active")
        )
    )
    return posts_in(kept, follower.settings)


def _local_reports(texts: list[str], follower: Follower) -> list[int]:
    """Those that name a precise place on the region's map, and report something."""
    name = follower.definition.region
    if not name or name not in follower.space.regions.names() or not texts:
        return []
    nowhere = np.full((len(texts), 4), np.nan)
    region = follower.space.regions.open(name)
    if not region.atlas:
        return []
    _, pins = region.ask(lambda now: find(texts, nowhere, now.atlas))
    rows = np.flatnonzero(
        np.isin(pins.kind, _PINNED) & (pins.confidence >= MIN_CONFIDENCE)
    ).tolist()
    scored = (
        follower.event.score(Row("", tweet=Tweet(text=texts[row])) for row in rows) if rows else ()
    )
    return [row for row, record in zip(rows, scored, strict=True) if record["tags"]]
