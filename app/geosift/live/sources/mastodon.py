"""One hashtag on one Mastodon server: by polling, or with a token by its stream."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, urlsplit

import httpx
import orjson

from geosift.live.network import public_only, require_public
from geosift.live.retrying import RefusalError
from geosift.live.sources.fetching import Service, posts_in, require_success, service
from geosift.live.sources.follower import Follower
from geosift.tweets.containers.server_events import as_json_lines
from geosift.tweets.networks.nested import dig, objects
from geosift.tweets.pipes import as_they_come
from geosift.tweets.values import literal

_PAGE = 40
_SECONDS_A_REQUEST = 1.5  # a server allows one a second, which all its hashtags share
_LONGEST_SILENCE, _LONGEST_LINE = 45, 2**22  # it sends a heartbeat every 15 seconds


def follow(follower: Follower, url: str, hashtag: str) -> None:
    """The cursor is the server's own id for the newest status."""
    settings, tag = follower.settings, hashtag.removeprefix("#")
    is_trusted = url in follower.event.trusted_servers()
    if not is_trusted:
        require_public(urlsplit(url).hostname or "", settings)
    pairs = settings.mastodon_tokens.get_secret_value().replace(",", " ").split()
    token = dict(pair.partition("=")[::2] for pair in pairs).get(urlsplit(url).netloc)
    with public_only(settings, unless=is_trusted), service(url, follower, token) as server:
        if token:
            return _stream(server, tag, follower)
        shared = _SECONDS_A_REQUEST * (len(follower.definition.hashtags) - 1)
        while follower.is_running:
            _catch_up(server, tag, follower)
            follower.rest(max(settings.mastodon_poll_s, shared))
    return None


def _catch_up(server: Service, tag: str, follower: Follower) -> None:
    """Without a cursor, it takes the newest page. A server may not know the tag yet."""
    while follower.is_running:
        before, path = follower.cursor, f"/api/v1/timelines/tag/{quote(tag)}"
        page = objects(orjson.loads(server.get(path, or_else=b"[]", limit=_PAGE, **before)))
        _deliver(page, page, follower)
        if not page or not before or follower.cursor == before:
            return


def _stream(server: Service, tag: str, follower: Follower) -> None:
    """It replays nothing, so what was missed is fetched once it is open."""
    instance = orjson.loads(server.get("/api/v2/instance", or_else=b"{}"))
    host = re.sub("^ws", "http", str(dig(instance, "configuration", "urls", "streaming") or ""))
    url, parameters = f"{host.rstrip('/')}/api/v1/streaming/hashtag", {"tag": tag}
    with server.client.stream("GET", url, params=parameters, timeout=_LONGEST_SILENCE) as reply:
        require_success(reply)
        _catch_up(server, tag, follower)
        for lines in as_they_come(as_json_lines(_lines(reply))):
            if not follower.is_running:
                return
            messages = [orjson.loads(line) for line in lines if not line.isspace()]
            new = (each["payload"] for each in messages if each["event"] == "update")
            _deliver(messages, objects(list(map(literal, new))), follower)
    raise RefusalError("it closed the stream")


def _lines(reply: httpx.Response) -> Iterator[str]:
    """Only a line feed ends one, and one that was cut off is dropped."""
    rest = b""
    for piece in reply.iter_raw():
        *lines, rest = (rest + piece).split(b"\n")
        if len(rest) > _LONGEST_LINE:
            raise RefusalError("it sent a line that is too long")
        yield from (line.decode(errors="replace") for line in lines)


def _deliver(messages: list[Any], statuses: list[Any], follower: Follower) -> None:
    rows = posts_in(messages, follower.settings)
    # Longer ids are later, and those of one length sort as text.
    ids = [follower.cursor.get("min_id", "0"), *(str(each.get("id", "")) for each in statuses)]
    times = (row.tweet.created_at for row in rows if row.tweet and row.tweet.created_at)
    cursor = {"min_id": max(ids, key=lambda key: (len(key), key))}
    follower.deliver(rows, cursor, max(times, default=None))
