"""Downloading pictures from the media hosts that the settings allow."""

import asyncio
import time
from collections.abc import Sequence
from email.utils import parsedate_to_datetime
from fnmatch import fnmatchcase
from http import HTTPStatus

import httpx

from geosift.release import USER_AGENT
from geosift.relevance.image.problems import Problem
from geosift.settings import Settings

_AT_ONCE, _ATTEMPTS, _REDIRECTS = 8, 3, 5
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 60  # seconds


class _TryAgainError(Exception):
    pass


class Fetcher:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._hosts = settings.image_hosts.lower().replace(",", " ").split()
        self._not_before: dict[str, float] = {}  # by host, from Retry-After

    def __call__(self, urls: Sequence[str]) -> list[bytes | Problem]:
        return asyncio.run(self._all(urls)) if urls else []

    async def _all(self, urls: Sequence[str]) -> list[bytes | Problem]:
        slots = asyncio.Semaphore(_AT_ONCE)
        # A compressed body could unpack to any size.
        headers = {"user-agent": USER_AGENT, "accept-encoding": "identity"}
        async with httpx.AsyncClient(headers=headers, timeout=None) as client:

            async def in_turn(url: str) -> bytes | Problem:
                async with slots:
                    return await self._persistently(client, url)

            return await asyncio.gather(*map(in_turn, urls))

    async def _persistently(self, client: httpx.AsyncClient, url: str) -> bytes | Problem:
        for attempt in range(_ATTEMPTS):
            await asyncio.sleep(_FIRST_PAUSE * attempt)
            try:
                return await self._following_redirects(client, httpx.URL(url))
            except httpx.InvalidURL, ValueError, OverflowError:
                return Problem.NOT_ALLOWED
            except _TryAgainError, httpx.HTTPError, OSError:
                continue
        return Problem.UNREACHABLE

    async def _following_redirects(
        self, client: httpx.AsyncClient, url: httpx.URL
    ) -> bytes | Problem:
        for _ in range(_REDIRECTS + 1):
            if not self._allows(url):
                return Problem.NOT_ALLOWED
            pause = self._not_before.get(url.host, 0) - time.time()
            if pause > _LONGEST_PAUSE:
                break
            await asyncio.sleep(pause)
            async with (
                asyncio.timeout(self._settings.image_timeout_s),
                client.stream("GET", url) as reply,
            ):
                if not reply.next_request:
                    return await self._content(reply)
                url = reply.next_request.url
        return Problem.UNREACHABLE

    def _allows(self, url: httpx.URL) -> bool:
        names = url.host, f"{url.host}:{url.port or 443}"
        is_listed = any(fnmatchcase(name, host) for name in names for host in self._hosts)
        return url.scheme == "https" and not url.userinfo and is_listed

    async def _content(self, reply: httpx.Response) -> bytes | Problem:
        if reply.status_code == HTTPStatus.TOO_MANY_REQUESTS or reply.is_server_error:
            self._not_before[reply.url.host] = max(
                self._not_before.get(reply.url.host, 0), _moment(reply.headers.get("retry-after"))
            )
            raise _TryAgainError
        if not reply.is_success:
            return Problem.MISSING
        content = bytearray()
        async for piece in reply.aiter_raw():
            content += piece
            if len(content) > self._settings.max_image_bytes:
                return Problem.TOO_LARGE
        return bytes(content)


def _moment(retry_after: str | None) -> float:
    """The header gives seconds to wait, or a date."""
    try:
        if retry_after and retry_after.isdigit():
            return time.time() + float(retry_after)
        return parsedate_to_datetime(retry_after or "").timestamp()
    except ValueError:
        return 0
