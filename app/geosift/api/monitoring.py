"""An id, a line in the log and a count in the metrics for each request.

Only a route's template is recorded, since a path or a query may hold words and coordinates.
"""

import logging
import re
import secrets
import time
from http import HTTPStatus

from prometheus_client import (
    Counter,
    Gauge,
    Histogram,
)
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from geosift.api.problems import problem

_REQUESTS = Counter("geosift_requests", "Requests answered.", ["method", "route", "status"])
_SECONDS = Histogram("geosift_request_seconds", "Time to answer.", ["method", "route"])
_IN_FLIGHT = Gauge("geosift_requests_in_flight", "Requests being answered.")
TWEETS = Counter("geosift_tweets", "Tweets handled.", ["outcome"])

PREFIX = "/v1"
_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"})
_POLLED = ("/healthz", "/readyz", "/metrics", "/revision", "/changes")
_SAFE_ID = re.compile(rb"[\w-]{1,64}")
_log = logging.getLogger("geosift.requests")


class Monitoring:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        scope.setdefault("state", {})
        given = next((value for name, value in scope["headers"] if name == b"x-request-id"), b"")
        key = given if _SAFE_ID.fullmatch(given) else secrets.token_hex(8).encode()
        start, status = time.perf_counter(), 0

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                more = scope["state"].get("headers", {}).items()
                message["headers"] = [*message["headers"], (b"x-request-id", key)]
                message["headers"] += [
                    (name.encode(), text.encode()) for name, text in more if text
                ]
            await send(message)

        _IN_FLIGHT.inc()
        try:
            await self._app(scope, receive, send_with_id)
        except Exception:
            _log.exception("failed", extra={"fields": {"request_id": key.decode()}})
            if not status:  # or else the server breaks the connection
                detail = "The server failed; its log has this reply's X-Request-ID."
                await problem(HTTPStatus.INTERNAL_SERVER_ERROR, detail)(
                    scope, receive, send_with_id
                )
        finally:
            _IN_FLIGHT.dec()
            _record(scope, key.decode(), status, time.perf_counter() - start)
        return None


def _record(scope: Scope, key: str, status: int, seconds: float) -> None:
    method = scope["method"] if scope["method"] in _METHODS else "other"
    route = getattr(scope.get("route"), "path_format", "other")
    if scope["path"].startswith(PREFIX) and route.startswith("/"):  # FastAPI may leave it out
        route = PREFIX + route.removeprefix(PREFIX)
    _REQUESTS.labels(method, route, status).inc()
    _SECONDS.labels(method, route).observe(seconds)
    is_routine = status < HTTPStatus.BAD_REQUEST and route.endswith(_POLLED)
    fields = {"request_id": key, "method": method, "route": route, "status": status}
    _log.log(
        logging.DEBUG if is_routine else logging.INFO,
        "request",
        extra={"fields": fields | {"ms": round(1000 * seconds, 1)}},
    )
