"""Refusing work at once when there is too much, so that it never piles up."""

import threading

from starlette.types import ASGIApp, Receive, Scope, Send

from geosift.api.problems import problem_of
from geosift.errors import BusyError
from geosift.settings import Settings

_BODIES_AT_ONCE = 2  # of the largest size
_ALWAYS_ADMITTED = ("/healthz", "/readyz", "/metrics")


class Admission:
    """Counts the requests in flight and the bytes of their bodies."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._most_requests = app, settings.max_requests
        self._most_bytes = _BODIES_AT_ONCE * settings.max_body_mb * 2**20
        self._requests = self._bytes = 0
        self._lock = threading.Lock()  # bodies are unpacked on other threads

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in _ALWAYS_ADMITTED:
            return await self._app(scope, receive, send)
        if self._requests >= self._most_requests:
            busy = BusyError("too many requests are waiting; retry, or raise GEOSIFT_MAX_REQUESTS")
            return await problem_of(busy)(scope, receive, send)
        held = 0

        def hold(size: int) -> None:
            nonlocal held
            with self._lock:
                held, self._bytes = held + size, self._bytes + size
                # A small request gets in beside any others, and a large one if it is alone.
                if self._bytes > self._most_bytes and 2**20 < held < self._bytes:
                    raise BusyError("other large bodies are being worked on; retry")

        scope.setdefault("state", {})["hold"] = hold
        self._requests += 1
        try:
            return await self._app(scope, receive, send)
        finally:
            self._requests -= 1
            with self._lock:
                self._bytes -= held
