"""Asking a service over HTTP, within its rate limit, and reading what it sends."""

import functools
import io
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from geosift.live.retrying import RefusalError
from geosift.live.sources.follower import Follower
from geosift.release import USER_AGENT
from geosift.settings import Settings
from geosift.tweets.columns import TWEETS
from geosift.tweets.conventions import Conventions
from geosift.tweets.fields import with_fields
from geosift.tweets.input_files import InputFile
from geosift.tweets.networks.envelopes import rows_in
from geosift.tweets.parsing import parse_rows
from geosift.tweets.rows import Row
from geosift.tweets.times import parse_time

PATIENCE_SECONDS = 20
_MOST_BYTES, _LONGEST_WAIT = 2**24, 3_600


class Service:
    def __init__(self, client: httpx.Client, follower: Follower) -> None:
        self.client, self._follower, self._not_before = client, follower, 0.0

    def get(self, path: str, *, or_else: bytes | None = None, **parameters: Any) -> bytes:
        """`or_else` stands for what is not found."""
        self._follower.rest(self._not_before - time.time())
        content, end = bytearray(), time.monotonic() + 3 * PATIENCE_SECONDS
        with self.client.stream("GET", path, params=parameters) as reply:
            if _header(reply, "remaining") == "0":
                self._not_before = time.time() + _seconds_asked(reply)
            if reply.status_code == httpx.codes.NOT_FOUND and or_else is not None:
                return or_else
            require_success(reply)
            for piece in reply.iter_raw():
                content += piece
                if len(content) > _MOST_BYTES or time.monotonic() > end:
                    raise RefusalError("its reply is too long, or too slow")
        return bytes(content)


@contextmanager
def service(url: str, follower: Follower, token: str | None = None) -> Iterator[Service]:
    # A compressed body could unpack to any size.
    headers = {"user-agent": USER_AGENT, "accept-encoding": "identity"}
    headers |= {"authorization": f"Bearer {token}"} if token else {}
    with httpx.Client(base_url=url, headers=headers, timeout=PATIENCE_SECONDS) as client:
        yield Service(client, follower)


def require_success(reply: httpx.Response) -> None:
    if not reply.is_success:
        is_busy = reply.status_code in (
            httpx.codes.TOO_MANY_REQUESTS,
            httpx.codes.SERVICE_UNAVAILABLE,
        )
        cause = (
            f"it answered {reply.status_code} {httpx.codes.get_reason_phrase(reply.status_code)}"
        )
        raise RefusalError(cause, _seconds_asked(reply) if is_busy else 0)


def as_file(content: bytes, settings: Settings) -> InputFile:
    return InputFile("", functools.partial(io.BytesIO, content), settings, is_packed=False)


def posts_in(messages: Iterable[Any], settings: Settings) -> list[Row]:
    """Read as the same messages would be from a file."""
    rows = (row for message in messages for row in rows_in(message, "message"))
    return list(parse_rows(with_fields(rows, TWEETS), Conventions(), settings, is_live=True))


def _header(reply: httpx.Response, name: str) -> str | None:
    return reply.headers.get(f"ratelimit-{name}") or reply.headers.get(f"x-ratelimit-{name}")


def _seconds_asked(reply: httpx.Response) -> float:
    """Services give seconds to wait, seconds since 1970, or a date."""
    given = reply.headers.get("retry-after") or _header(reply, "reset") or "0"
    try:
        is_span = given.isdecimal() and int(given) < 10**9
        return min(
            int(given) if is_span else parse_time(given).timestamp() - time.time(), _LONGEST_WAIT
        )
    except ValueError:
        return 0
