"""Who may talk to the server: the Host check and the API key."""

import ipaddress
import secrets
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Annotated

from fastapi import Depends, HTTPException
from fastapi.security import APIKeyHeader, HTTPAuthorizationCredentials, HTTPBearer
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from app.api.problems import problem


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class HostCheck:
    """Refuses other host names, so that a page elsewhere cannot reach us by DNS rebinding."""

    def __init__(self, app: ASGIApp, allowed: str) -> None:
        self._app = app
        self._allowed = set(allowed.lower().replace(",", " ").split())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http":
            host = _without_port(Headers(scope=scope).get("host", "").lower())
            if not is_loopback(host) and host not in self._allowed:
                detail = f"Host: {host!r} is not allowed; add it to GEOSIFT_ALLOWED_HOSTS"
                app = problem(HTTPStatus.BAD_REQUEST, detail)
        await app(scope, receive, send)


def key_check(key: str) -> Callable[..., Awaitable[None]]:
    """A dependency that lets only requests with this key through."""

    async def check(
        bearer: Annotated[
            HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))
        ],
        header: Annotated[str | None, Depends(APIKeyHeader(name="X-API-Key", auto_error=False))],
    ) -> None:
        given = header or (bearer.credentials if bearer else "")
        if not secrets.compare_digest(given.encode("latin-1"), key.encode()):
            raise HTTPException(
                HTTPStatus.UNAUTHORIZED,
                "Send the API key as 'Authorization: Bearer KEY' or 'X-API-Key: KEY'.",
                {"WWW-Authenticate": "Bearer"},
            )

    return check


def _without_port(host: str) -> str:
    name, colon, port = host.rpartition(":")
    return (name if colon and port.isdigit() else host).strip("[]")
